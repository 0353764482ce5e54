from dataclasses import dataclass

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class BudgetOptions:
    """Money"""

    dry_run: bool = option(False, "Estimate calls, tokens and price, and send nothing.")
    max_cost: float | None = option(None, "Spend at most this on new calls, judges included.", metavar="USD", minimum=0)
    max_calls: int | None = option(None, "Send at most this many new calls, retries included.", metavar="N", minimum=0)
    price: tuple[str, ...] = option(
        (),
        "Dollars per million tokens (3,15 for in,out) or per call (0.02/call). For a judge, put SPEC= in front.",
        metavar="[SPEC=]PRICE",
    )
