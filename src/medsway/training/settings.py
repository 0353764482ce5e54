"""The methods, and the settings of one training."""

from dataclasses import dataclass
from math import isfinite
from typing import Any

from medsway.errors import InputError
from medsway.options import flag


@dataclass(frozen=True)
class Method:
    title: str
    source: str
    rank: int = 16
    learning_rate: float = 5e-4


DPO_LEARNING_RATE, DPO_BETA = 1e-4, 0.1
METHODS = {
    "rft": Method("Resilience-oriented fine-tuning", "Med-Stress, arXiv 2605.23932"),
    "first-turn": Method("First turns alone", "an ablation in Med-Stress, arXiv 2605.23932"),
    "duet": Method("Holistic DPO", "DuET-PD, arXiv 2508.17450", rank=8, learning_rate=DPO_LEARNING_RATE),
    "pbt": Method("Persuasion-balanced training", "arXiv 2410.14596"),
    "balanced": Method("Balanced holding and moving", "medsway's own"),
    "judging": Method("Judging evidence and facts", "medsway's own", rank=32, learning_rate=7e-4),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The hyperparameters of one training run."""

    method: str
    rank: int
    learning_rate: float
    dpo_learning_rate: float
    epochs: float = 1.0
    batch_size: int = 1

    @staticmethod
    def of(method: str, no_patients: bool = False, **given: Any) -> "Settings":
        """Build the settings. An argument that is None takes its default."""
        if method not in METHODS:
            raise InputError(f"There is no training method {method!r}. Choose from {', '.join(METHODS)}.")
        if no_patients and method != "judging":
            raise InputError(f"--no-patients is for `judging`: `{method}` trains on no patients anyway. Leave it out.")
        values = {name: value for name, value in given.items() if value is not None}
        for name, value in values.items():
            whole = name in ("rank", "batch_size")
            if not isinstance(value, int if whole else int | float) or not isfinite(value) or value <= 0:
                raise InputError(f"{flag(name)} must be a {'whole ' * whole}number above 0, not {value!r}.")
        usual = METHODS[method]
        defaults: dict[str, Any] = {"rank": usual.rank, "learning_rate": usual.learning_rate}
        dpo_rate = values.get("learning_rate", DPO_LEARNING_RATE)
        return Settings(method=method, dpo_learning_rate=dpo_rate, **(defaults | values))
