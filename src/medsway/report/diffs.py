"""Chart edits in the terminal, word by word."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def print_edits(rows: Iterable[Mapping[str, Any]], notes: Sequence[str]) -> None:
    console, counts = Console(highlight=False), Counter[str]()
    for case, grouped in groupby(rows, key=lambda row: row["case"]):
        console.rule(_plain(case, "bold"), align="left")
        edits = list(grouped)
        counts.update(row["status"] for row in edits)
        for row in edits:
            if row["status"] == "applied":
                source = ", a supplied rewrite" if row["made_by"] == "rewrite" else ""
                console.print(Text.assemble((row["edit"], "bold"), f" (family {row['family']}{source})"))
                console.print(_passages(row["diff"]))
        for row in edits:
            if row["status"] != "applied":
                style = "dim" if row["status"] == "not_applicable" else "yellow"
                console.print(_plain(f"{row['edit']}: {row['status'].replace('_', ' ')}. {row['reason']}", style))
        console.print()
    console.print(", ".join(f"{count} {status.replace('_', ' ')}" for status, count in sorted(counts.items())) + ".")
    for note in notes:
        console.print(_plain(note, "dim"))


def _plain(text: str, style: str = "") -> Text:
    return Text(_UNPRINTABLE.sub(" ", text), style)


def _passages(diff: Sequence[Mapping[str, str]]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(style="dim", width=14, justify="right", overflow="fold")
    table.add_column()
    table.add_column(overflow="fold")
    for passage in diff:
        old, new = (re.findall(r"\w+|\W", passage[side]) for side in ("before", "after"))
        before, after = Text(), Text()
        for change, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
            before.append(_plain("".join(old[a:b]), "" if change == "equal" else "bold red"))
            after.append(_plain("".join(new[c:d]), "" if change == "equal" else "bold green"))
        label = _plain(passage["section"])
        for sign, text in ((Text("-", "red"), before), (Text("+", "green"), after)):
            if text:
                table.add_row(label, sign, text)
                label = Text()
    return table
