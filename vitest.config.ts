import { defineConfig } from "vitest/config";

const realModels = "test/real-models.test.ts";
const services = [
  "services",
  "app",
  "app-page",
  "manual",
  "papers",
  "vocabularies",
  "more-encoders",
  "quoted-corpora",
  "corpora",
  "cohorts",
  "radiomics",
  "many-features",
  "shards",
  "servers",
  "prognose",
  "real-command",
].map((name) => `test/${name}.test.ts`);

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "scripted",
          include: ["{src,test}/**/*.test.ts"],
          exclude: [realModels, ...services],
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
      // The slow ones. Some need llama-server and Slurm, which .ci/run provides.
      {
        test: {
          name: "services",
          include: services,
          fileParallelism: false,
          testTimeout: 900_000,
          hookTimeout: 900_000,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
