import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { silent } from "../src/core/listener.ts";
import { prefixesOf } from "../src/models/encoder-names.ts";
import { resolveModel } from "../src/models/resolve-model.ts";
import { cosine, fixture, outside, outsideTest } from "./support.ts";

/** Holds hub encoders to the vectors that scripts/make-model-references.py got from PyTorch. */
export function describeEncoders(references) {
  describe.each(Object.entries(fixture(references).models))("%s", (name, { own, abstracts }) => {
    let reader;
    beforeAll(async () => {
      reader = await (await resolveModel(`hf:${name}`, silent)).load({ threads: 1, context: 512 });
    });
    afterAll(() => reader?.close());

    async function expectAgreement(pairs) {
      const vectors = await reader.encoder.embed(
        pairs.map(([text]) => text),
        undefined,
        prefixesOf(name)?.text,
      );
      for (const [i, [, expected]] of pairs.entries()) expect(cosine(vectors[i], expected)).toBeGreaterThan(0.999);
    }

    test("agrees with sentence-transformers on capitals, accents and other scripts", () =>
      expectAgreement(Object.entries(own)));

    outsideTest.skipIf(Object.keys(abstracts).length === 0)(
      "agrees with sentence-transformers on real abstracts",
      () => {
        const texts = new Map(parse(readFileSync(outside("hallmarks-of-cancer/dev.tsv")), { delimiter: "\t" }));
        return expectAgreement(Object.entries(abstracts).map(([id, vector]) => [texts.get(id), vector]));
      },
    );
  });
}
