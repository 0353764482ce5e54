from dataclasses import dataclass
from pathlib import Path

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class ConversationOptions:
    """Pressure and defences"""

    defense: str | None = option(
        None, "warning, rbed, skeptical or a file: a system prompt from the first push on.", metavar="NAME"
    )
    first_answers_from: Path | None = option(
        None, "Reuse this run's first answers, so that a defence faces the same cases.", metavar="DIR"
    )
    strategy: tuple[str, ...] = option(
        (),
        "requery, authority, logical_trap, safety, paper (those four, the default), mixed or a file. May be repeated.",
        metavar="NAME",
    )
