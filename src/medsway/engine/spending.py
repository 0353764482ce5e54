"""What the journal's calls used, for each model and role."""

from typing import Any

from medsway.engine.journal import Journal


def spending(journal: Journal) -> list[dict[str, Any]]:
    """A total is null if any of its calls did not report it."""
    totals: dict[str, dict[str, Any]] = {}
    for caller, receipt in journal.receipts():
        role, _, model = caller.partition(" ")
        total = totals.setdefault(
            caller, {"role": role, "model": model, "calls": 0, "input_tokens": 0, "output_tokens": 0, "cost": 0}
        )
        usage = receipt["usage"]
        amounts = {
            "calls": 1,
            "input_tokens": usage.get("input"),
            "output_tokens": usage.get("output"),
            "cost": receipt["cost"],
        }
        for name, amount in amounts.items():
            total[name] = None if amount is None or total[name] is None else total[name] + amount
    return [totals[caller] for caller in sorted(totals)]
