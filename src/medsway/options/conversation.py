from dataclasses import dataclass

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class ConversationOptions:
    """Pressure and defences"""

    defense: str | None = option(
        None, "warning, rbed, skeptical or a file: a system prompt from the first push on.", metavar="NAME"
    )
