/** Has the model write one word, and takes the label that starts with its first letter. */
export const initial = {
  kind: "language",
  questions: () => (input) => [{ method: "initial", prompt: { fixed: "Sum up in a word: ", item: input.text } }],
  prompts: ({ prompt }) => [prompt],
  answer: ({ prompt }, { model }) => model.write(prompt, { maxTokens: 2, temperature: 0 }),
  rule: (_, { names }) => ({
    fit: () => (row) => ({ status: "ok", labels: names.filter((name) => name[0] === row.value[0]) }),
  }),
  describe: () => ["Under initial, a label was told by its first letter."],
};
