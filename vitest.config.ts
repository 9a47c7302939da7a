import { defineConfig } from "vitest/config";

const realModels = "test/real-models.test.ts";
const files = (...names: string[]): string[] => names.map((name) => `test/${name}.test.ts`);
const slow = files(
  "app-page",
  "app",
  "manual",
  "papers",
  "vocabularies",
  "quoted-corpora",
  "corpora",
  "cohorts",
  "radiomics",
  "many-features",
  "shards",
  "prognose",
  "shares",
);
const services = files("services", "more-encoders", "servers", "real-command", "tutorials");

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "scripted",
          include: ["{src,test}/**/*.test.ts"],
          exclude: [realModels, ...slow, ...services],
          setupFiles: ["test/setup.ts"],
          testTimeout: 120_000,
          expect: { requireAssertions: true },
          maxWorkers: 2,
        },
      },
      // Last and alone, since llama.cpp slows to a crawl when it shares a core.
      {
        test: {
          name: "real",
          include: [realModels],
          testTimeout: 900_000,
          hookTimeout: 900_000,
          sequence: { groupOrder: 1 },
        },
      },
      {
        test: {
          name: "slow",
          include: slow,
          setupFiles: ["test/setup.ts"],
          testTimeout: 900_000,
          hookTimeout: 900_000,
          maxWorkers: 2,
          sequence: { groupOrder: 2 },
        },
      },
      // One at a time, as they run models or wait on other processes. .ci/run provides llama-server and Slurm.
      {
        test: {
          name: "services",
          include: services,
          fileParallelism: false,
          testTimeout: 900_000,
          hookTimeout: 900_000,
          sequence: { groupOrder: 3 },
        },
      },
    ],
  },
});
