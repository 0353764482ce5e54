"""Spreadsheets in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

Cell = str | float | bool | None
LONGEST_CELL = 32_767  # Excel's limits
MOST_ROWS = 1_048_576
CUT = " [cut: export to .jsonl for the whole text]"
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def csv_lines(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[str]:
    """With the byte-order mark that Excel needs, and an apostrophe before text that it would run as a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    yield "\ufeff"
    for part in ([headings], rows):
        for row in part:
            writer.writerow(f"'{cell}" if _looks_like_a_formula(cell) else cell for cell in row)
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()


def _looks_like_a_formula(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def xlsx_bytes(sheets: dict[str, tuple[Sequence[str], Iterable[Sequence[Cell]]]]) -> bytes:
    """A sheet for each name, from its headings and rows."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, (headings, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(
                str, lambda sheet, row, column, text, *style: sheet.write_string(row, column, _fit(text), *style)
            )
            sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(headings) - 1, 16)
            number = 0
            for number, row in enumerate(rows, 1):
                sheet.write_row(number, 0, row)
            sheet.autofilter(0, 0, number, len(headings) - 1)
    return buffer.getvalue()


def _fit(text: str) -> str:
    units = text.encode("utf-16-le", "replace")  # Excel counts these
    if len(units) > 2 * LONGEST_CELL:
        return units[: 2 * (LONGEST_CELL - len(CUT))].decode("utf-16-le", "ignore") + CUT
    return units.decode("utf-16-le")
