import { afterAll, onTestFinished } from "vitest";
import { mockServer } from "../scripts/mock-server.js";
import { startApp } from "../scripts/start-app.js";
import { csv } from "./support.ts";

export const TOPICS = ["lung", "skin", "bone"];

/** Every fifth text names another topic than its own. */
export const topicOf = (id) => TOPICS[id % 3];
export const abstracts = (count) =>
  csv([
    ["id", "abstract", "year"],
    ...Array.from({ length: count }, (_, i) => [
      i,
      `Paper #${i}# is on the ${TOPICS[(i + Number(i % 5 === 0)) % 3]}, and on <b>aspirin</b>.`,
      2020 + (i % 4),
    ]),
  ]);

/** It gives the first choice that the text has, marks aspirin, and waits for `gate` where a test sets one. */
export const mock = await mockServer(async ({ input, messages, response_format: format }) => {
  await mock.gate?.();
  const counts = (text) => [...TOPICS.map((topic) => text.split(topic).length - 1), 0.1];
  if (input) return { data: input.map((text, index) => ({ index, embedding: counts(text) })) };
  const { label, entities } = format?.json_schema.schema.properties ?? {};
  const text = messages[0].content.split("Text:").at(-1);
  if (label) return JSON.stringify({ label: label.enum.find((own) => text.includes(own)) ?? label.enum[0] });
  return entities
    ? JSON.stringify({ entities: [{ text: "aspirin", type: "Drug", occurrence: 1 }] })
    : "The stage decides it.";
});
afterAll(mock.close);
export const encoder = `${mock.base}/embeddings#mock`;

/** The mock answers so many more requests, and the rest once the function that this returns is called. */
export function holdMock({ after }) {
  let release;
  const held = new Promise((done) => {
    release = done;
  });
  const last = mock.bodies.length + after;
  mock.gate = () => mock.bodies.length > last && held;
  onTestFinished(() => release());
  return release;
}

export async function appIn(folder, ...flags) {
  const app = await startApp(folder, ...flags);
  onTestFinished(app.kill);
  return app;
}
