import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { fetchModel } from "../src/index.ts";
import { coldread, csv, file, folder, readPredictions, root } from "./support.ts";

describe("the command", () => {
  beforeAll(() => fetchModel("small"));

  test("runs the example's encoder, and finds most of its labels", async () => {
    const out = folder();
    const { code, stdout } = await coldread([
      "run",
      join(root, "examples/hallmarks/study.yaml"),
      "--model",
      "minilm",
      "--threads",
      "1",
      "--out",
      out,
    ]);
    expect([code, stdout]).toEqual([0, expect.stringContaining(`Report: ${join(out, "report.html")}`)]);
    expect(readPredictions(out).filter(({ labels, gold }) => gold.includes(labels[0])).length).toBeGreaterThan(6);
  });

  test("runs small offline, and exits with 1 when an item fails", async () => {
    const data = file(csv([["text"], ["A lung nodule."], ["word ".repeat(300)]]));
    const out = folder();
    const flags = [
      "--labels",
      "lung,skin",
      "--model",
      "small",
      "--method",
      "direct,free",
      "--context",
      "200",
      "--threads",
      "1",
      "--out",
      out,
    ];
    expect((await coldread(["classify", data, ...flags], { env: { HF_HUB_OFFLINE: "1" } })).code).toBe(1);
    const [direct, free, ...long] = readPredictions(out);
    expect(direct.scores.lung + direct.scores.skin).toBeCloseTo(1, 9);
    expect(free.reply).toMatch(/\w/);
    expect(long).toMatchObject(Array(2).fill({ status: "failed", reason: expect.stringContaining("holds 200") }));
  });

  test("goes on after Ctrl-C and kill -9, to the results of an unbroken run", async () => {
    const data = file(
      csv([
        ["text"],
        ...Array.from({ length: 100 }, (_, i) => [
          `Case ${i} has a ${i % 2 ? "cough" : "rash"}. ${"It was seen again. ".repeat(3)}`,
        ]),
      ]),
    );
    const [broken, unbroken] = [folder(), folder()];
    const classify = (out, signal) => {
      const watch = (stderr, child) => {
        if (signal && stderr.includes("/100")) setTimeout(() => child.kill(signal), 300);
      };
      return coldread(
        ["classify", data, "--labels", "lung,skin", "--model", "minilm", "--threads", "1", "--json", "--out", out],
        { watch },
      );
    };
    expect((await classify(broken, "SIGINT")).code).toBe(130);
    expect((await classify(broken, "SIGKILL")).signal).toBe("SIGKILL");
    expect(JSON.parse((await classify(broken)).stdout).computed).toBeLessThan(100);
    await classify(unbroken);
    expect(readPredictions(broken)).toEqual(readPredictions(unbroken));
  });
});
