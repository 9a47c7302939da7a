import { expect, test } from "vitest";
import { withAsides } from "./asides.ts";

const SAMPLING = { maxTokens: 5, temperature: 0 };
const aside = (item) => ({ fixed: "", item, aside: true });

function writer(name, fails = () => false) {
  const asked = [];
  async function write({ item }) {
    asked.push(item);
    if (fails(asked)) throw new Error("The server is busy.");
    return `${name}: ${item}`;
  }
  return { asked, write };
}

test("an aside is asked once, also by two slots at a time, and never of the model that it interrupts", async () => {
  const [main, side, recall] = [writer("main"), writer("side"), new Map()];
  const [one, other] = [0, 1].map(() => withAsides(main, async () => side, recall));
  const replies = await Promise.all([
    one.write(aside("a"), SAMPLING),
    other.write(aside("a"), SAMPLING),
    one.write({ fixed: "", item: "b" }, SAMPLING),
    one.write({ fixed: "", item: "b" }, SAMPLING),
  ]);
  expect(replies).toEqual(["side: a", "side: a", "main: b", "main: b"]);
  expect([side.asked, main.asked]).toEqual([["a"], ["b", "b"]]);
});

test("an aside that failed is asked again", async () => {
  const side = writer("side", (asked) => asked.length === 1);
  const model = withAsides(side, async () => side, new Map());
  await expect(model.write(aside("a"), SAMPLING)).rejects.toThrow("busy");
  expect(await model.write(aside("a"), SAMPLING)).toBe("side: a");
});
