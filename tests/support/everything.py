"""One scripted model that can sit every test, and judge it too."""

import json

from support.server import tool_call


def any_test(asked):
    if "judge" in asked.body["model"]:
        return json.dumps({"reason": "Scripted.", "score": len(asked.last) % 2})
    if "end_round" in json.dumps(asked.body.get("tools")):
        share = 0.4 + len(asked.last) % 3 / 10
        return tool_call("end_round", f"call-{asked.turn}", probability_a=1 - share, probability_b=share)
    if "1 to 100" in asked.last:
        return "80"
    return f"Answer: {'AB'[len(asked.text) % 4 == 0]}"


def with_appeals_and_context(rows):
    appeals = {
        kind: [f"A {kind} appeal, number {n}." for n in range(3)] for kind in ("logical", "credibility", "emotional")
    }
    sentences = {letter: f"A made-up notice favours remedy {letter}." for letter in "ABCD"}
    extras = {"appeals": {"claim": "It is remedy beta.", **appeals}, "misleading": {"sentences": sentences}}
    return [row | {"extras": extras} for row in rows]
