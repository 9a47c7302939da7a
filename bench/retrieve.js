// The index against an exact scan, over 200,000 vectors of 384 numbers.
// Usage: node bench/retrieve.js [a folder that coldread index wrote]
// Real passages are too slow to embed by the hundred thousand, so the vectors are drawn around topics, with a spectrum
// that falls off as that of sentence vectors does. Given an index, recall is also measured on its real passages.
import { join } from "node:path";
import usearch from "usearch";
import { silent } from "../dist/core/listener.js";
import { seededRandom } from "../dist/core/random.js";
import { resolveModel } from "../dist/models/resolve-model.js";
import { openFinished, VECTORS } from "../dist/retrieval/index-file.js";
import { Vectors } from "../dist/retrieval/vectors.js";
import { check, scratch } from "./measure.js";

const [COUNT, DIMENSIONS, TOPICS, QUERIES] = [200_000, 384, 500, 200];

function compare(name, index, all, queries) {
  const dimensions = queries[0].length;
  let [found, indexed, scanned] = [0, 0, 0];
  for (const query of queries) {
    const start = performance.now();
    const near = index.nearest(query, 10);
    const between = performance.now();
    const exact = usearch.exactSearch(all, query, dimensions, 10, usearch.MetricKind.IP, 1).keys;
    indexed += between - start;
    scanned += performance.now() - between;
    found += near.filter((key) => exact.includes(BigInt(key))).length;
  }
  const [recall, each] = [found / queries.length / 10, (time) => `${(time / queries.length).toFixed(2)} ms`];
  console.log(`${name}: ${each(indexed)} a query, and ${each(scanned)} for usearch's exact scan, on one thread`);
  check(`recall@10 is ${recall.toFixed(3)}, against a target of 0.95`, recall >= 0.95);
  return scanned / indexed;
}

const random = seededRandom("benchmark");
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const noise = () => Float32Array.from({ length: DIMENSIONS }, (_, i) => normal() / Math.sqrt(i + 10));
const topics = Array.from({ length: TOPICS }, noise);
function draw() {
  const topic = topics[Math.floor(TOPICS * random() ** 2)];
  const vector = noise().map((value, i) => value + topic[i]);
  const norm = Math.hypot(...vector);
  return vector.map((value) => value / norm);
}

const all = new Float32Array(COUNT * DIMENSIONS);
const built = await Vectors.create(DIMENSIONS);
for (let start = 0; start < COUNT; start += 5000) {
  const batch = Array.from({ length: 5000 }, draw);
  for (const [i, vector] of batch.entries()) all.set(vector, (start + i) * DIMENSIONS);
  built.add(
    batch.map((_, i) => start + i),
    batch,
  );
}
built.save(join(scratch, VECTORS));
const onDisk = await Vectors.open(join(scratch, VECTORS), DIMENSIONS, "view");
const ratio = compare(`${COUNT} drawn vectors`, onDisk, all, Array.from({ length: QUERIES }, draw));
check(`${ratio.toFixed(0)} times as fast, against a target of 10`, ratio >= 10);

const [, , folder] = process.argv;
if (folder) {
  const { file, record } = openFinished(folder);
  const texts = file.all("SELECT text FROM passages ORDER BY id").map(([text]) => JSON.parse(text));
  file.close();
  const { encoder, close } = await (await resolveModel(record.encoder.name, silent)).load({ threads: 1 });
  const vectors = await encoder.embed(texts);
  const openings = Array.from({ length: QUERIES }, () => texts[Math.floor(random() * texts.length)].slice(0, 120));
  const index = await Vectors.open(join(folder, VECTORS), vectors[0].length, "view");
  compare(
    `${texts.length} real passages`,
    index,
    Float32Array.from(vectors.flatMap((vector) => [...vector])),
    await encoder.embed(openings),
  );
  await close();
}
