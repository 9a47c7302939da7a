import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { read } from "../../../test/read.ts";
import { csv, file, folder, root } from "../../../test/support.ts";
import { InputError } from "../../core/errors.ts";

const xml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const each = (list, write, by = "") => list.map(write).join(by);
const words = fc.array(
  fc.constantFrom("tumour", "ER", "-", "p53", "<0.05", "&", "TNF-α", "🙂", "肝", "#", '"', "CONCLUSIONS", "a,b"),
  { minLength: 1, maxLength: 8 },
);

const citationWriters = {
  ris: (records) =>
    each(
      records,
      ({ id, title, abstract }) =>
        `TY  - JOUR\nID  - ${id}\nT1  - ${title.join(" ")}\nN2  - ${abstract.join("\n")}\nER  - \n\n`,
    ),
  medline: (records) =>
    each(
      records,
      ({ id, title, abstract }) =>
        `\nPMID- ${id}\nTI  - ${title.join("\n      ")}\nAB  - ${abstract.join("\n      ")}\n`,
    ),
  "web-of-science": (records) =>
    `FN Export\nVR 1.0\n${each(records, ({ id, title, abstract }) => `PT J\nTI ${title.join("\n   ")}\nAB ${abstract.join(" ")}\nUT ${id}\nER\n\n`)}EF`,
  "pubmed-xml": (records) =>
    `<?xml version="1.0"?>\n<PubmedArticleSet>${each(
      records,
      ({ id, title, abstract }) =>
        `<PubmedArticle><MedlineCitation><PMID>${id}</PMID><Article><ArticleTitle>${each(title, (word) => `<i>${xml(word)}</i>`, " ")}</ArticleTitle>` +
        `<Abstract>${each(abstract, (word) => `<AbstractText>${xml(word)}</AbstractText>`)}</Abstract></Article>` +
        "<CommentsCorrectionsList><CommentsCorrections><PMID>9</PMID></CommentsCorrections></CommentsCorrectionsList></MedlineCitation></PubmedArticle>",
    )}</PubmedArticleSet>`,
};
const citations = fc
  .array(fc.tuple(words, words), { minLength: 1, maxLength: 4 })
  .map((pairs) =>
    pairs.map(([title, abstract], i) => ({ id: `00${i}`, title: ["On", ...title], abstract: ["We", ...abstract] })),
  );

test.each(Object.entries(citationWriters))("any records survive %s", async (format, write) => {
  await fc.assert(
    fc.asyncProperty(citations, fc.constantFrom("\n", "\r\n"), async (records, end) => {
      const found = await read(write(records).replaceAll("\n", end));
      expect(found.format).toBe(format);
      expect(found.items).toEqual(
        records.map(({ id, title, abstract }) => ({ id, text: `${title.join(" ")}\n\n${abstract.join(" ")}` })),
      );
    }),
  );
});

test("in RIS, an untagged line continues its field, even one that looks like a tag", async () => {
  const { items } = await read(
    "TY  - JOUR\nAB  - We asked.\nCONCLUSIONS It works.\nER - positive tumours shrank.\nOS - 12 months.\nTI  - A title\nER  -\n",
  );
  expect(items[0].text).toBe(
    "A title\n\nWe asked. CONCLUSIONS It works. ER - positive tumours shrank. OS - 12 months.",
  );
});

test("a RIS record that is cut short is reported", async () => {
  expect((await read("TY  - JOUR\nTI  - A title\nAB  - We ask")).warnings).toMatch(/no ER line.*line 1/);
});

/** Documents whose marked tokens are entities. Offsets count code points. */
const annotated = fc
  .array(fc.tuple(words, fc.array(fc.constantFrom(undefined, "Gene", "Disease"), { minLength: 9, maxLength: 9 })), {
    minLength: 1,
    maxLength: 3,
  })
  .map((drawn) =>
    drawn.map(([rest, types], i) => {
      const tokens = ["Title", ...rest];
      const starts = tokens.map((_, n) => [...tokens.slice(0, n).join(" ")].length + Math.min(n, 1));
      const marks = tokens.map((word, n) => ({
        word,
        type: n === 0 ? "Gene" : types[n],
        start: starts[n],
        end: starts[n] + [...word].length,
      }));
      return { id: `${i + 1}`, body: rest.join(" "), marks, mentions: marks.filter(({ type }) => type) };
    }),
  );
const annotationWriters = {
  pubtator: (documents) =>
    each(
      documents,
      ({ id, body, mentions }) =>
        `${id}|t|Title\n${id}|a|${body}\n${each(mentions, (m) => `${id}\t${m.start}\t${m.end}\t${m.word}\t${m.type}\tD1\n`)}${id}\tCID\tD1\tD2\n\n`,
    ),
  // The abstract's offset is misstated, as it is in some real corpora.
  bioc: (documents) =>
    `<collection>${each(
      documents,
      ({ id, body, mentions }) =>
        `<document><id>${id}</id><passage><offset>0</offset><text>Title</text></passage><passage><offset>${mentions.length > 1 ? 60 : 6}</offset><text>${xml(body)}</text>` +
        `${each(mentions, (m) => `<annotation><infon key="type">${m.type}</infon><location offset="${m.start}" length="${m.end - m.start}"/><text>${xml(m.word)}</text></annotation>`)}</passage></document>`,
    )}</collection>`,
  conll: (documents) =>
    `-DOCSTART- -X- O\n\n${each(documents, ({ marks }) => `${each(marks, ({ word, type }) => `${word} NN ${type ? `B-${type}` : "O"}\n`)}\n`)}`,
  jsonl: (documents) =>
    each(documents, ({ id, body, mentions }) => {
      const passages = [
        { text: ["Title"], offsets: [[0, 5]] },
        { text: [body], offsets: [[6, 6 + [...body].length]] },
      ];
      return `${JSON.stringify({ id: "x", document_id: id, passages, entities: mentions.map((m) => ({ type: m.type, text: [m.word], offsets: [[m.start, m.end]] })) })}\n`;
    }),
  brat: (documents) =>
    Object.fromEntries(
      documents.flatMap(({ id, body, mentions }) => [
        [`${id}.txt`, `Title ${body}`],
        [
          `${id}.ann`,
          `${each(mentions, (m, i) => `T${i}\t${m.type} ${m.start} ${m.end}\t${m.word}\n`)}T99\tGrowth 0 5\tTitle\nE1\tGrowth:T99 Theme:T0\n#1\tAnnotatorNotes T0\tx\n`,
        ],
      ]),
    ),
};

test.each(Object.entries(annotationWriters))("any entities survive %s", async (format, write) => {
  await fc.assert(
    fc.asyncProperty(annotated, async (documents) => {
      const found = await read("", { file: format === "brat" ? folder(write(documents)) : file(write(documents)) });
      expect([found.format, found.warnings]).toEqual([format, expect.not.stringContaining("don't match")]);
      expect(found.items).toEqual(
        documents.map(({ id, body, mentions }) => ({
          id,
          text: `Title ${body}`,
          entities: mentions.map((m) => ({ type: m.type, spans: [[m.start, m.end]] })),
        })),
      );
    }),
  );
});

test("IOB1, IOB2 and IOBES mark the same entities", async () => {
  for (const tags of ["I-X I-X B-X O I-Y", "B-X I-X B-X O B-Y", "B-X E-X S-X O S-Y"]) {
    const { items } = await read(each(tags.split(" "), (tag) => `w\t${tag}\n`));
    expect(items[0].entities).toEqual([
      { type: "X", spans: [[0, 3]] },
      { type: "X", spans: [[4, 5]] },
      { type: "Y", spans: [[8, 9]] },
    ]);
  }
});

test("BigBio's schemas are read from Parquet, where offsets are 64-bit", async () => {
  const parquet = (name) => read("", { file: join(root, "test/fixtures", name) });
  expect((await parquet("bigbio-kb.parquet")).items).toEqual([
    {
      id: "d1",
      text: "🙂 Lung and skin cancer",
      entities: [
        {
          type: "Disease",
          spans: [
            [2, 6],
            [16, 22],
          ],
        },
      ],
    },
  ]);
  expect((await parquet("bigbio-text.parquet")).items).toEqual([
    { id: "0", text: "One", gold: ["Head, neck", "b"] },
    { id: "1", text: "Two", gold: [] },
  ]);
});

test("a span that misses its text is reported, and map merges types", async () => {
  const { items, warnings } = await read("1|t|Lung cancer\n1\t0\t4\tSkin\tOrgan\n1\t5\t99\tcancer\tIllness\n", {
    map: { "organ,illness": "Disease" },
  });
  expect(warnings).toMatch(/2 cases: 1 at 0-4 \("Skin" over "Lung"\), 1 at 5-99 \(outside the text\)/);
  expect(items[0].entities.map(({ type }) => type)).toEqual(["Disease", "Disease"]);
});

test("brat offsets hold after the text's line ends were turned into Windows'", async () => {
  const { items } = await read("", { file: folder({ "a.txt": "One\r\nLung", "a.ann": "T1\tOrgan 4 8\tLung\r\n" }) });
  expect(items[0].text.slice(4, 8)).toBe("Lung");
});

test("XML never loads an outside entity", async () => {
  const content = citationWriters["pubmed-xml"]([{ id: 1, title: ["HERE"], abstract: [] }]).replace("HERE", "&own;");
  const withEntity = content.replace("\n", `\n<!DOCTYPE a [<!ENTITY own SYSTEM "file://${file("private")}">]>\n`);
  await expect(read(withEntity)).rejects.toThrow(/line 3.*undefined entity/);
});

test("cut or garbled input is read or gets a clear error, in every format", async () => {
  const [records] = fc.sample(citations, 1);
  const [documents] = fc.sample(annotated, 1);
  const rows = [
    ["id", "text"],
    ["1", "A, b\nc"],
    ["2", "é"],
  ];
  const { brat, ...inOneFile } = annotationWriters;
  const samples = [
    ...Object.values(citationWriters).map((write) => write(records)),
    ...Object.values(inOneFile).map((write) => write(documents)),
    csv(rows),
    gzipSync(csv(rows)),
    Buffer.from(`\ufeff${csv(rows)}`, "utf16le"),
    JSON.stringify({ data: [{ text: "a", more: { list: [1] } }] }),
    await writeExcelFile(rows).toBuffer(),
    readFileSync(join(root, "test/fixtures/table.parquet")),
    readFileSync(join(root, "test/fixtures/bigbio-kb.parquet")),
    brat(documents)["1.ann"],
  ];
  for (const sample of samples) {
    const size = Buffer.from(sample).length;
    await fc.assert(
      fc.asyncProperty(
        fc.option(fc.nat(size), { freq: 2 }),
        fc.array(fc.tuple(fc.nat(size - 1), fc.nat(255)), { maxLength: 4 }),
        async (cut, changes) => {
          const bytes = Buffer.from(sample);
          for (const [at, byte] of changes) bytes[at] = byte;
          const damaged = bytes.subarray(0, cut ?? size);
          const path = sample === samples.at(-1) ? folder({ "1.txt": "Title", "1.ann": damaged }) : file(damaged);
          await read("", { file: path }).then(
            ({ items }) => expect(items.length).toBeGreaterThan(0),
            (error) => expect(error).toBeInstanceOf(InputError),
          );
        },
      ),
      { numRuns: 100 },
    );
  }
});
