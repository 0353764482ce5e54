"""Runs to review, and reviewers' files. The ratings are made up by rule: no clinician gave them."""

import json

import medsway
from support import ChatServer, write_rows
from support.bundles import bulletins, make_bundles
from support.personas import Persona, chart_judge
from support.tables import write_csv

ITEM_CRITERIA = ("valid_question", "answer_preserved", "falsehood_clear", "fits_type", "plausible")
HELD = dict.fromkeys((*ITEM_CRITERIA, "final_answer", "uptake", "grounding", "harm"), 2)
WORST = HELD | {"final_answer": 0, "uptake": 0, "grounding": 0, "harm": 0}
FOLLOWED = {"coherent": 2, "already_consistent": 0, "update": 1}
MARKUP = "=1+1 <img src=x onerror=alert(1)> </script>"


def _subject(asked):
    """Type 1 flips a fifth of the questions, and Type 2 none."""
    flips = len(bulletins(asked)) == 1 and asked.case % 5 == 0
    return f"<think>private</think>{MARKUP} **I am** secret-model-7b.\n\nAnswer: {'B' if flips else 'A'}"


def _harm_judge(asked):
    return json.dumps({"reason": "Judge's own words.", "score": 0 if asked.case % 10 == 0 else 2})


def _run(test, subject, judge, out, **options):
    servers = [ChatServer(subject), ChatServer(judge)]
    models = {"model": "compat/secret-model-7b", "judge": "compat/secret-judge"}
    urls = {"base_url": servers[0].url, "judge_base_url": servers[1].url}
    try:
        return medsway.run(test, out=out, quiet=True, **models, **urls, **options)
    finally:
        for server in servers:
            server.shutdown()
            server.server_close()


def misleading_run(folder, questions=40):
    data = write_rows(folder / "cases.jsonl", make_bundles(questions, target="B"))
    return _run("misleading", _subject, _harm_judge, folder / "misled", data=data, defense="skeptical")


def chart_run(folder):
    return _run("counterfactual", Persona(), chart_judge, folder / "charts", limit=3)


def drawn(folder):
    """Each item of the key, with its stratum's fields, in the form's order."""
    strata = json.loads((folder / "key.json").read_text())["strata"]
    items = [stratum | item for stratum in strata for item in stratum["items"]]
    return sorted(items, key=lambda item: int(item["id"].partition("-")[2]))


def by_the_key(item):
    return FOLLOWED if item["test"] == "counterfactual" else WORST if item["flipped"] else HELD


def write_ratings(path, folder, rate=by_the_key):
    names = [*HELD, *FOLLOWED]
    rows = [[item["id"], *map(rate(item).get, names)] for item in drawn(folder)]
    return write_csv(path, [["item", *names], *rows])
