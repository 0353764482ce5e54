from pathlib import Path
from typing import Annotated, Any

import typer

import medsway
from medsway.cli.flags import with_flags
from medsway.cli.summary import summarise
from medsway.options.budget import BudgetOptions
from medsway.options.judging import JudgingOptions


@with_flags(JudgingOptions, BudgetOptions, "concurrency", "rate_limit", "timeout", "retries", "no_transcripts", "quiet")
def command(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")], **options: Any) -> None:
    """Read a run's saved replies again, with no call to the model under test."""
    summarise(lambda: medsway.score(folder, **options))
