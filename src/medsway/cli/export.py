from pathlib import Path
from typing import Annotated

import typer

import medsway


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ending in .csv, .xlsx, .jsonl or .eval.")],
) -> None:
    """Write a run's replies with their scores, for a spreadsheet or another tool."""
    print(f"Wrote {medsway.export(folder, file)}")
