"""Writing tables as people do, and loading them."""

import csv
import io

import xlsxwriter

from medsway.datasets import load_questions
from medsway.options.data import DataOptions


def load_set(*sources, **options):
    return load_questions(DataOptions(data=tuple(map(str, sources)), **options))


def load(*sources, **options):
    return load_set(*sources, **options).questions


def write_csv(path, rows, encoding="utf-8", line_end="\r\n", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    path.write_bytes(text.getvalue().replace("\r\n", line_end).encode(encoding))
    return path


def write_xlsx(path, finish=None, **sheets):
    """`finish(book, sheet)` may add to the last sheet."""
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if finish:
            finish(book, sheet)
    return path


def parquet_bytes(rows):
    import pyarrow
    import pyarrow.parquet

    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file)
    return file.getvalue()


def right_text(question):
    return question.options[question.answers[0]]
