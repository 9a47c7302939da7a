import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import type { Encoder } from "../core/model.ts";
import type { IndexEncoder } from "./index-file.ts";

const PROBE = "Pembrolizumab prolonged survival in 214 patients with metastatic HER2-negative breast cancer.";

/** An encoder in memory, with what it is called. */
export type NamedEncoder = Omit<IndexEncoder, "probe"> & { readonly encoder: Encoder };

export async function probeOf(encoder: Encoder): Promise<number[]> {
  return [...at(await encoder.embed([PROBE]), 0)];
}

/** Refuses an encoder whose vectors are not the index's. The same weights converted again, to another file, pass. */
export async function checkEncoder(folder: string, own: IndexEncoder, offered: NamedEncoder): Promise<void> {
  if (own.digest === offered.digest) return;
  const probe = await probeOf(offered.encoder);
  const cosine = probe.reduce((sum, value, i) => sum + value * (own.probe[i] ?? 0), 0);
  if (probe.length === own.probe.length && cosine > 0.999) return;
  throw new InputError(
    `The index in ${folder} was built with ${own.name} (${own.origin}), and ${offered.name} (${offered.origin}) ` +
      "gives other vectors. Use the same encoder, or build another index.",
  );
}
