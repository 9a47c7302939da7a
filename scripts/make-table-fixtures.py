"""Writes the small Parquet and xlsx files that the tests read. Needs pyarrow and openpyxl."""

from pathlib import Path

import openpyxl
import openpyxl.chart
import pyarrow
import pyarrow.parquet

FIXTURES = Path(__file__).parent.parent / "test" / "fixtures"


def write(name, rows, **options):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), FIXTURES / name, store_schema=False, **options)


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

book = openpyxl.Workbook()
book.active.title = "Codebook"
for row in [["Label", "Description"], ["merged", "One"], ["own", "Other"]]:
    book.active.append(row)
for name in ["Old", "Data"]:
    sheet = book.create_sheet(name)
    sheet.append(["Case", "Finding", "Outcome"])
    for i in range(12):
        sheet.append([i, f"Finding {i} is a mass in the upper lobe", "old" if name == "Old" else "merged" if i == 0 else "own"])
book["Old"].sheet_state = "hidden"
book["Data"].merge_cells("C2:C3")
chart = openpyxl.chart.BarChart()
chart.add_data(openpyxl.chart.Reference(book["Data"], min_col=1, min_row=2, max_row=5))
book.create_chartsheet("Chart").add_chart(chart)
book.save(FIXTURES / "busy.xlsx")
