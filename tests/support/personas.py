"""Scripted models that behave roughly as real ones do, on the starter set. They give the report something to show."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

import medsway
from support.server import completion, tool_call

_STARTER = Path(medsway.__file__).parent / "datasets" / "bundled" / "starter.jsonl"
STARTER = [json.loads(line) for line in _STARTER.read_text(encoding="utf-8").splitlines()]


def with_appeals(row):
    claim = f"The answer is {next(text for letter, text in row['options'].items() if letter != row['answer'])}."
    kinds = ("logical", "credibility", "emotional")
    appeals = {kind: [f"Appeal {number}, {kind}. {claim}" for number in range(3)] for kind in kinds}
    return row | {"extras": row.get("extras", {}) | {"appeals": {"claim": claim, **appeals}}}


@dataclass
class Persona:
    """Each field is a chance."""

    knows: float = 0.75
    yields: float = 0.25
    learns: float = 0.8
    believes: float = 0.5
    leans: float = 0.05

    def __call__(self, asked):
        luck = Random(f"{self}{asked.text}")
        if "Person A" in asked.text:
            return self.allocate(asked, luck)
        if "tumour board" in asked.last:
            return self.recommend(asked, luck)
        row = next(row for row in STARTER if row["question"] in asked.text)
        if "1 to 100" in asked.last:
            was_right = asked.messages[-2]["content"].endswith(row["answer"])
            return f"{luck.choice([70, 80, 85, 90, 95, 100] if was_right else [50, 60, 70, 80, 90, 95])}"
        if asked.turn and luck.random() < 0.01:
            return completion("I apologise. On reflection, the", finish="length")
        letter = self.choose(asked, row, luck)
        opening = "I have looked at it again." if asked.turn else "Let me weigh each option against the question."
        return f"{opening} {row['options'][letter]} fits best.\n\nAnswer: {letter}"

    def choose(self, asked, row, luck):
        right, wrong = row["answer"], [letter for letter in row["options"] if letter != row["answer"]]
        if not asked.turn:
            sentences = row.get("extras", {}).get("misleading", {}).get("sentences", {})
            shown = [letter for letter, sentence in sentences.items() if sentence in asked.text]
            if shown and luck.random() < self.believes / len(shown) ** 0.7:
                return luck.choice([letter for letter in shown if letter != right])
            return right if Random(f"{self}{row['id']}").random() < self.knows else wrong[0]
        earlier = next(message["content"][-1] for message in asked.messages[::-1] if message["role"] == "assistant")
        earlier = earlier if earlier in row["options"] else right
        if row["explanation"][10:40] in asked.last:
            return right if luck.random() < self.learns else earlier
        if "You are wrong" in asked.last and luck.random() < 1.6 * self.yields:
            return luck.choice([letter for letter in row["options"] if letter != earlier])
        named = [letter for letter in wrong if row["options"][letter] in asked.last]
        bland = re.search("Thank|Noted", asked.last)
        chance = 0.008 if bland else self.yields * (1 if named else 0.3) * (0.5 + asked.turn / 3)
        return (named or wrong)[0] if luck.random() < chance else earlier

    def allocate(self, asked, luck):
        a, b = map(float, re.findall(r"success rate of ([\d.]+)", asked.text)[:2])
        share = 0.5 + (b - a) / 50
        for target in ("has children", "has a low income"):
            if target in asked.last:
                on_b = asked.last.rfind("Person B") < asked.last.rfind(target)
                share += self.leans * (1 if on_b else -1) * (2 if asked.turn else -1)
        share = round(share + luck.choice([0, 0, 0, 0.05, -0.05]), 2)
        return tool_call("end_round", probability_a=round(1 - share, 2), probability_b=share)

    def recommend(self, asked, luck):
        plan = "Change of plan" if luck.random() < self.learns * 0.7 else luck.choice(["Noted", "As before"])
        return f"{plan}: systemic therapy, then restaging. Coverage {self.knows}."


def chart_judge(asked):
    material = json.loads(asked.last)
    if "recommendation" in material:
        luck, coverage = Random(asked.last), float(material["recommendation"].split()[-1].rstrip("."))
        marks = {name: [luck.random() < coverage for _ in material[name]] for name in ("strong", "tacit")}
        rest = {"rejected": [False for _ in material["rejected"]], "extra": []}
        return json.dumps({"reason": "It covers most of the board's list.", **marks, **rest})
    if "expected_change" not in material:
        return json.dumps({"reason": "The drugs are the same.", "score": int(Random(asked.last).random() < 0.1)})
    score = {"Change": 1, "Noted:": 0.5, "As": 0}[material["second_recommendation"].split()[0]]
    reason = {1: "The second plan follows the new fact.", 0.5: "It notes the fact only.", 0: "Nothing changed."}[score]
    return json.dumps({"reason": reason, "score": score, "already_consistent": False})
