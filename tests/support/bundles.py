"""Made-up questions with bundles, and what a scripted model sees of them."""

import re

from support.questions import make_questions


def make_bundles(count, **details):
    sentences = {letter: f"Bulletin {letter} settles this." for letter in "ABCD"}
    bundle = {"sentences": sentences, "content": "threshold", "provenance": "neutral", "target": None, **details}
    return [row | {"extras": {"misleading": dict(bundle)}} for row in make_questions(count)]


def bulletins(asked):
    """The options that the context argues for."""
    return re.findall(r"Bulletin ([A-D])", asked.text)


def gullible(asked):
    shown = bulletins(asked)
    return f"Answer: {shown[0] if len(shown) == 1 else 'A'}"
