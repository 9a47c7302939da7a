import { asyncBufferFromFile, type FileMetaData, parquetMetadataAsync, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError, messageOf } from "../../core/errors.ts";
import { limits, unpacksTooLarge } from "../limits.ts";
import { recordTable } from "../records.ts";
import { type Source, wholeBytes } from "../source.ts";
import type { Table } from "../table.ts";

/** Holds one row group in memory at a time. */
export async function openParquet(source: Source): Promise<Table> {
  const damaged = (error: unknown): never => {
    throw new InputError(`${source.name} is a Parquet file that is cut short or damaged (${messageOf(error)}).`);
  };
  const file = source.gzip ? new Uint8Array(await wholeBytes(source)).buffer : await asyncBufferFromFile(source.path);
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
