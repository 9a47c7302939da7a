import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { inspect } from "../src/index.ts";
import { outside, outsideTest } from "./support.ts";

// Python readers gave the expected counts.
const files = process.env.COLDREAD_TEST_DATA ? JSON.parse(readFileSync(outside("expected.json"), "utf8")).files : {};
const inScope = Object.keys(files).filter((path) => !/^genetag\/|\/original\//.test(path));

/** What a user has to say of a file, beyond its name. */
const stated = {
  "oncology-trials/metastatic_local_train.csv": { gold: "accept" },
  "czi-drsm/initial_gold_standard_sample.tsv": { gold: "primary_category" },
  "gad/train_sample.tsv": { columns: "text,gold" },
  "geokhoj/geo_samples_train_sample.csv": { columns: "id,gold,text" },
  "psytar/dev.csv": { gold: "ADR,WD,EF,INF,SSI,DI" },
  "rumed-top3/dev_v1_sample.jsonl": { gold: "code" },
  "literature-exports/asreview/generic_labels.csv": { gold: "label_included" },
};

const oneLine = (text) => text.replace(/\s+/g, " ");

for (const path of inScope.length > 0 ? inScope : ["each outside corpus"]) {
  outsideTest(`${path} gives its counts`, async () => {
    const expected = files[path];
    const found = await inspect({ data: { file: outside(path), ...stated[path] } });
    expect(found.items).toBe(expected.documents ?? expected.records ?? expected.sentences);
    expect(found.labels).toEqual(expected.labels ?? {});
    expect(found.entities).toBe(expected.entities ?? 0);
    expect(found.entityTypes).toEqual(expected.types ?? {});
    const mismatches = expected.surfaceMismatches ?? expected.surfaceMismatchesUsingTitleSpaceAbstract ?? 0;
    expect(Number(/don't match the text at their offsets\. (\d+)/.exec(found.warnings.join())?.[1] ?? 0)).toBe(
      mismatches,
    );
    if (expected.records === undefined) return expect(found.withoutText).toBe(0);

    expect(found).toMatchObject({ format: expected.format, withTitle: expected.withTitle });
    expect(found.withAbstract ?? 0).toBe(expected.withAbstract);
    expect(found.details["header row"]).toBe(expected.headerRow);
    expect(oneLine(found.first.text).slice(0, oneLine(expected.firstTitle).length)).toBe(oneLine(expected.firstTitle));
    expect(found.warnings.join().includes("titles but no abstracts")).toBe(expected.withAbstract === 0);
  });
}
