from dataclasses import dataclass

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class JudgingOptions:
    """Judges"""

    judge: tuple[str, ...] = option((), "A model that grades replies. May be repeated.", metavar="SPEC")
    judge_base_url: str | None = option(None, "The judges' server.", metavar="URL")
    reader: str | None = option(None, "A model that settles replies the rules cannot read.", metavar="SPEC")
    reader_base_url: str | None = option(None, "The reader's server.", metavar="URL")
