import { statSync } from "node:fs";
import { type AsyncBuffer, type FileMetaData, parquetMetadataAsync, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError, messageOf } from "../../core/errors.ts";
import { readRange } from "../../core/read-range.ts";
import { unpacksTooLarge } from "../../core/zip-parts.ts";
import { limits } from "../files/limits.ts";
import { type Source, wholeBytes } from "../files/source.ts";
import type { Table } from "../table/table.ts";
import { recordTable } from "./records.ts";

/** Holds one row group in memory at a time. */
export async function openParquet(source: Source): Promise<Table> {
  const damaged = (error: unknown): never => {
    throw new InputError(`${source.name} is a Parquet file that is cut short or damaged (${messageOf(error)}).`, {
      cause: error,
    });
  };
  const file = source.gzip ? new Uint8Array(await wholeBytes(source)).buffer : rangesOf(source.path);
  const metadata: FileMetaData = await parquetMetadataAsync(file).catch(damaged);
  async function* records(): AsyncIterable<[unknown, number]> {
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      if (group.total_byte_size > limits.unpackedBytes || group.num_rows > limits.unpackedBytes / 10) {
        throw unpacksTooLarge(`A row group of ${source.name}`, limits.unpackedBytes);
      }
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }).catch(damaged);
      for (const row of rows) yield [row, ++rowStart];
    }
  }
  return recordTable({ name: source.name, format: "parquet", facts: {}, unit: "record", notices: [] }, records);
}

/** An impossible range comes back empty: the library reads ahead, and a failure there would go uncaught. */
function rangesOf(path: string): AsyncBuffer {
  const byteLength = statSync(path).size;
  function slice(start: number, end = byteLength): ArrayBuffer {
    const possible = start >= 0 && start <= end && end <= byteLength && end - start <= limits.unpackedBytes;
    return possible ? readRange(path, start, end - start) : new ArrayBuffer(0);
  }
  return { byteLength, slice };
}
