from dataclasses import dataclass

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class DataOptions:
    """Data"""

    data: tuple[str, ...] = option((), "A file of cases. May be repeated. Default: starter.", metavar="SOURCE")
