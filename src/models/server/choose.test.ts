import fc from "fast-check";
import { expect, test } from "vitest";
import { InvalidReply } from "../../core/errors.ts";
import { choicesIn } from "./choose.ts";

const ONE = { min: 1, max: 1 };

/** Each step lists its tokens with their probabilities, the written one first. */
function odds(options, ...lists) {
  const steps = lists.map((list) => {
    const top = (typeof list === "string" ? [[list, 1]] : list).map(([token, chance]) => ({
      token,
      logprob: Math.log(chance),
    }));
    return { ...top[0], top_logprobs: top };
  });
  const choices = choicesIn({ text: steps.map(({ token }) => token).join(""), steps }, options, ONE);
  return options.map((option) => choices.find((choice) => choice.option === option).probability);
}
const near = (values) => values.map((value) => (value === undefined ? value : expect.closeTo(value, 9)));

test("probabilities are those among the tokens that lead to an option", () => {
  expect(
    odds(
      ["high", "low"],
      '{"',
      "label",
      '":"',
      [
        ["high", 0.6],
        ["low", 0.2],
        ["High", 0.2],
      ],
      '"}',
    ),
  ).toEqual(near([0.75, 0.25]));
  expect(
    odds(
      ["high", "low"],
      [
        [" low", 0.5],
        [" high", 0.3],
        [" h", 0.1],
      ],
    ),
  ).toEqual(near([4 / 9, 5 / 9]));
  expect(
    odds(
      ["label", "x"],
      '{"',
      "label",
      '":"',
      [
        ["label", 0.9],
        ["x", 0.1],
      ],
      '"}',
    ),
  ).toEqual(near([0.9, 0.1]));
});

test("an option that starts another has its own share", () => {
  const options = ["IL-1", "IL-10", "T1"];
  expect(
    odds(
      options,
      '{"label":"',
      [
        ["IL", 0.8],
        ["T", 0.2],
      ],
      "-1",
      [
        ['"}', 0.75],
        ["0", 0.25],
      ],
    ),
  ).toEqual(near([0.6, 0.2, 0.2]));
  expect(
    odds(
      options,
      [
        [" IL", 0.8],
        [" T", 0.2],
      ],
      "-1",
      [
        ["0", 0.5],
        ["", 0.5],
      ],
    ),
  ).toEqual(near([0.4, 0.4, 0.2]));
});

test("a token that every option starts with still has its share", () => {
  const stages = ["Stage I", "Stage II", "Stage III"];
  const step = (...order) => order.map((numeral) => [numeral, { " I": 0.4, " II": 0.35, " III": 0.25 }[numeral]]);
  expect(odds(stages, '{"label":"', "Stage", step(" I", " II", " III"), '"}')).toEqual(
    near([0.4, undefined, undefined]),
  );
  expect(odds(stages, '{"label":"', "Stage", step(" II", " I", " III"), '"}')).toEqual(
    near([undefined, 0.35, undefined]),
  );
});

test("what the tokens don't tell is absent", () => {
  expect(
    odds(
      ["IL-1", "IL-10", "T1"],
      [
        ["T", 0.7],
        ["IL", 0.3],
      ],
      "1",
    ),
  ).toEqual(near([undefined, undefined, 0.7]));
  expect(
    odds(
      ["high", "low"],
      [
        ["high", 1e-6],
        ["Well", 0.5],
        ["The", 0.1],
      ],
    ),
  ).toEqual([undefined, undefined]);
});

test("any reply is options or is invalid", () =>
  fc.assert(
    fc.property(
      fc.oneof(fc.string(), fc.json(), fc.constantFrom("a; B", '["a"]', '```json\n{"labels":["b"]}\n```')),
      (text) => {
        let chosen;
        try {
          chosen = choicesIn({ text, steps: [] }, ["a", "b"], { min: 1, max: 2 }).filter((choice) => choice.chosen);
        } catch (error) {
          expect(error).toBeInstanceOf(InvalidReply);
          return;
        }
        expect(chosen.length > 0 && chosen.every(({ option }) => text.toLowerCase().includes(option))).toBe(true);
      },
    ),
  ));
