from dataclasses import dataclass

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class JudgingOptions:
    """Judges"""

    judge: tuple[str, ...] = option(
        (), "A model that grades replies. May be repeated. `none` drops a run's judges.", metavar="SPEC"
    )
    judge_base_url: str | None = option(None, "The judges' server.", metavar="URL")
    judge_max_tokens: int | None = option(None, "The longest reply of a judge or reader.", metavar="N", minimum=1)
    reader: str | None = option(None, "A model that settles replies the rules cannot read, or `none`.", metavar="SPEC")
    reader_base_url: str | None = option(None, "The reader's server.", metavar="URL")
