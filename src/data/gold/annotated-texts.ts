import type { Identified } from "../corpus/documents.ts";
import type { GoldEntity } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";

/** Entities for a corpus's documents, from an expert or from another program. */
export interface Annotations {
  /** The file that they are in. */
  readonly file: string;
  /** Undefined where the document was not annotated, which is not the same as having no entities. */
  of(document: Identified, warnings: Warnings): readonly GoldEntity[] | undefined;
  /** How many documents another file has. */
  readonly size?: number;
  /** The ids of what no call of `of` has asked for. */
  unused(): string[];
}
