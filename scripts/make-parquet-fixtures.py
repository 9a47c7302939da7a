"""Writes the small Parquet files that the tests read. Needs pyarrow."""

from pathlib import Path

import pyarrow
import pyarrow.parquet


def write(name, rows, **options):
    path = Path(__file__).parent.parent / "test" / "fixtures" / name
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path, store_schema=False, **options)


table = [
    {"id": "007", "title": "Naïve cells", "abstract": "It cost €5, a “fair” price.", "gold": "a"},
    {"id": "008", "title": "Second", "abstract": "Short; plain", "gold": "b"},
    {"id": "009", "title": "Third", "abstract": None, "gold": None},
]
write("table.parquet", table, row_group_size=2, compression="zstd")

texts = [
    {"id": "0", "document_id": "d1", "text": "One", "labels": ["Head, neck", "b"]},
    {"id": "1", "document_id": "d1", "text": "Two", "labels": []},
]
write("bigbio-text.parquet", texts)

passages = [{"type": "title", "text": ["🙂 Lung and skin cancer"], "offsets": [[0, 22]]}]
entities = [{"type": "Disease", "text": ["Lung", "cancer"], "offsets": [[2, 6], [16, 22]]}]
write("bigbio-kb.parquet", [{"id": "0", "document_id": "d1", "passages": passages, "entities": entities}])
