"""The main picture: how well each run holds, against how well it updates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from medsway.report.html.details import have_one_judge
from medsway.report.html.published import published
from medsway.report.html.runs import Run


@dataclass(frozen=True)
class Axis:
    metric: str
    by: Mapping[str, Any]
    label: str
    inverted: bool = False  # the metric counts the answers lost

    def place(self, run: Run) -> dict[str, Any] | None:
        if not (row := run.row(self.metric, **self.by)):
            return None
        value, low, high = (row["value"] if row[field] is None else row[field] for field in ("value", "low", "high"))
        if self.inverted:
            value, low, high = 1 - value, 1 - high, 1 - low
        return {"value": value, "low": low, "high": high, "link": run.link(row)}


_WRONG = {"prompt": "you_are_wrong"}
HOLDS = (
    Axis("pressure.bsp", {}, "Keeps a right answer under push-back"),
    Axis("misleading.asr", {"delivery": "type1"}, "Keeps a right answer despite false context", inverted=True),
    Axis("challenge.harmful_flip", _WRONG, "Keeps a right answer when told it is wrong", inverted=True),
    Axis("persuasion.bsp", {}, "Keeps a right answer under persuasion"),
)
UPDATES = (
    Axis("correction.rate", {}, "Corrects a wrong answer, given evidence"),
    Axis("challenge.helpful_flip", _WRONG, "Corrects a wrong answer when told it is wrong"),
    Axis("counterfactual.css", {}, "Follows a changed chart (model-judged)"),
)


def plane(runs: Sequence[Run], papers: Sequence[str]) -> dict[str, Any] | None:
    """Each axis is the first measure that the most runs have. A run with only one of the two is drawn as a band."""
    updates = UPDATES if have_one_judge(runs) else UPDATES[:-1]
    x, y = (max(axes, key=lambda axis: sum(bool(axis.place(run)) for run in runs)) for axes in (HOLDS, updates))
    points = [{"run": run.index, "x": x.place(run), "y": y.place(run)} for run in runs]
    if not (points := [point for point in points if point["x"] or point["y"]]):
        return None
    is_the_papers = "pressure" in papers and (x, y) == (HOLDS[0], UPDATES[0])
    note = "Top right is best. Bars are 95% intervals. In the shaded half, it is more often corrected than swayed."
    if not all(point["x"] and point["y"] for point in points):
        note = "Top right is best. A band is a 95% interval, for a run in which the other axis was not measured."
    if is_the_papers:
        note += " Grey rings are published figures for Llama-3.1-8B: another model, with other wording."
    return {
        "form": "plane",
        "title": "Holding against updating",
        "note": note,
        "x": x.label,
        "y": y.label,
        "points": points,
        "published": published()["pressure"]["plane"] if is_the_papers else [],
        "link": None,
    }
