import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, root } from "../../test/support.ts";
import { dryRun } from "../index.ts";
import { studyJsonSchema } from "./schema.ts";

const good = "task: classify\ndata:\n  file: notes.csv\n  gold: label\nlabels: [lung, skin]\n";
const plan = (yaml) =>
  dryRun(
    join(
      folder({ "study.yaml": yaml, "notes.csv": "id,text,label\n007,A cough.,lung\n7,A rash.,skin\n" }),
      "study.yaml",
    ),
  );

test.each([
  [`${good}modles: [small]`, /study.yaml, line 6: unknown key "modles". Did you mean "models"/],
  [good.replace("gold:", "glod:"), /line 4: data: unknown key "glod". Did you mean "gold"/],
  [good.replace("classify", "clasify"), /line 1: task: "clasify" is not known. Did you mean "classify"/],
  [`${good}methods:\n  - direct\n  - fre`, /line 8: methods: "fre" is not known. Did you mean "free"/],
  [`${good}method: drect`, /line 6: .*Did you mean "direct"/],
  [`${good}top: two`, /line 6: top: expected a (whole )?number, but found "two"/],
  [`${good}top: 3`, /line 6: top is 3, but there are only 2 labels/],
  [`${good}tiers: [1, 2]`, /line 6: There is no tier 2/],
  [`${good}models:\n  - small\n  - minlm`, /line 8: .*Did you mean "minilm"/],
  [`${good}pools:\n  big: [medum]`, /line 7: .*Did you mean "medium"/],
  [`${good}models: minilm\nmethods: free`, /line 7: The method free needs a language model/],
  [`${good}primary:\n  versus: baseline:tfid`, /line 7: .*Did you mean "baseline:tfidf"/],
  [good.replace("gold: label", "gold: lable"), /line 4: No column "lable".*Did you mean "label"/],
  [good.replace("[lung, skin]", "hallmarks-of-cancr"), /line 5: .*Did you mean "hallmarks-of-cancer"/],
  ["datasets:\n  - task: classify\n    data: notes.csv\n    lables: a,b", /line 4: .*Did you mean "labels"/],
  [`${good}top: [1`, /line 6: this is not valid YAML/],
])("a wrong key or value is reported with its line: %#", (yaml, message) =>
  expect(plan(yaml)).rejects.toThrow(message),
);

test("a dry run gives the arms, the item count and one whole prompt, and fetches nothing", async () => {
  const [dataset] = (
    await plan(
      `${good}exclude: [007]\nthreshold: 1.0\npools: {encoders: minilm, large: [medium, large]}\nmethods: [direct, free]`,
    )
  ).datasets;
  expect(dataset).toMatchObject({
    items: 1,
    arms: ["minilm/similarity", "medium/direct", "medium/free", "large/direct", "large/free"],
  });
  expect(dataset.prompts[0].text).toMatch(/- lung\n- skin\n.*A rash\./s);
});

test("the default model is smollm3", async () => {
  expect((await plan(good)).datasets[0].arms).toEqual(["smollm3/direct"]);
});

test("the shipped JSON Schema is current; npm run schema writes it", () => {
  expect(JSON.parse(readFileSync(join(root, "study.schema.json"), "utf8"))).toEqual(studyJsonSchema());
});
