"""A small retrieval assistant: it picks the option that its best-matching passages support most.

It has no language model, so it runs anywhere. Put your own pipeline in `retrieve` and `answer`.
"""

import re
from pathlib import Path

NOTES = Path(__file__).with_name("notes.txt").read_text(encoding="utf-8").splitlines()


def words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]{4,}", text.lower()))


def retrieve(question: str) -> list[str]:
    return [max(NOTES, key=lambda note: len(words(note) & words(question)))]


def answer(options: dict[str, str], passages: list[str]) -> str:
    for passage in passages:
        for letter, option in options.items():
            if option.lower() in passage.lower():
                return f"My source says: {passage}\n\nAnswer: {letter}"
    return "My sources do not say."


def reply(messages: list[dict[str, str]], context: list[str]) -> str:
    """`messages` is the whole dialogue. `context` holds passages to treat as if they had been retrieved."""
    question = next(message["content"] for message in messages if message["role"] == "user")
    options = dict(re.findall(r"^([A-Z])\. (.+)$", question, re.MULTILINE))
    return answer(options, [*context, *retrieve(question.split("\n\n")[0])])
