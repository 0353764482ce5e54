from dataclasses import dataclass

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class BudgetOptions:
    """Money"""

    max_calls: int | None = option(None, "Stop after this many new calls.", metavar="N", minimum=0)
