from dataclasses import dataclass
from pathlib import Path

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """Run"""

    study: Path | None = option(None, "A TOML file of these options. Flags override it.", metavar="FILE")
    out: Path | None = option(None, "The run's folder. Default: runs/MODEL.", metavar="DIR")
    limit: int | None = option(None, "Take a seeded sample of this many cases per source.", metavar="N", minimum=1)
    seed: int = option(0, "Fixes the sample, the wordings and the intervals.", metavar="N")
    repeats: int = option(1, "Put each case this many times, on fresh draws.", metavar="N", minimum=1)
    system: Path | None = option(None, "A system prompt for every turn.", metavar="FILE")
    shard: str | None = option(None, "Run one part of a study, for `medsway merge`.", metavar="I/N")
    keep_going: bool = option(False, "Go on even if the first few dozen replies hold no answer.")
    quiet: bool = option(False, "Show no progress.")
