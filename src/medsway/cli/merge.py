from pathlib import Path
from typing import Annotated, Any

import typer

import medsway
from medsway.cli.flags import with_flags
from medsway.cli.summary import summarise


@with_flags("no_transcripts")
def command(
    shards: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Every shard's folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of the whole run.")],
    **options: Any,
) -> None:
    """Join the shards of a study into the run that one machine would have made."""
    summarise(lambda: medsway.merge(shards, out, no_transcripts=bool(options["no_transcripts"])))
