import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import { inner, projectorOnto } from "./linear.ts";
import { fitLogistic } from "./logistic.ts";

test("a ridge fit on rows that are projected onto each other predicts as the one on all their features", () => {
  const random = seededRandom("wide");
  const [fresh, ...rows] = Array.from({ length: 21 }, () => Array.from({ length: 60 }, () => random() - 0.5));
  rows.push(rows[0]);
  const labels = rows.map((_, i) => i % 2);
  const project = projectorOnto(rows);
  expect(project(fresh)).toHaveLength(20);
  expect(inner([1, ...project(fresh)], fitLogistic(rows.map(project), labels, 1))).toBeCloseTo(
    inner([1, ...fresh], fitLogistic(rows, labels, 1)),
    9,
  );
});
