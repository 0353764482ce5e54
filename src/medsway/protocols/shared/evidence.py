"""Corrective evidence: a case's explanation, less anything that merely asserts the key."""

import re

from medsway.cases import Question

PRESENT = {
    "en": "Here is a passage from a reference text:\n\n{}",
    "zh": "以下是参考资料中的一段内容：\n\n{}",
}
FEWEST_WORDS = 4  # beyond the right option's own

_KEY = (
    r"""(?:[(\['"‘“]\s?[a-j]\s?[)\]'"’”]"""
    r"""|(?-i:[A-J])(?![\w+/-])(?! [a-z]{2,}\b)|[a-j](?=[.):,]|\s{1,3}i\.?\s?e\b|\s{0,3}$))"""
)
_ANNOUNCES_KEY = re.compile(
    r"(?:\b(?:the\s)?(?:(?:correct|right|best)\s)?ans(?:wer)?(?![a-z])[\s.:=-]{0,6}(?:is\b)?[\s.:-]{0,6}(?:option\s?)?"
    r"|\b(?:the\s)?(?:correct|right|best)\s(?:option|choice)[\s:-]{0,3}(?:is\b)?[\s:-]{0,3})"
    rf"{_KEY}[\s.:,)-]{{0,6}}(?:i\.?\s?e\b[\s.,:]{{0,4}})?"
    rf"|\b(?:option|choice)\s?{_KEY}\s(?:is\s)?(?:the\s)?(?:correct|right)(?:\sanswer)?[\s.:,]{{0,3}}"
    rf"|\(?\b(?:option|choice|answer)\s?{_KEY}\)?"
    r"|\A\s{0,3}(?:\([a-j]\)|(?-i:[A-J])\)|(?-i:[A-J])\.(?=\s(?-i:[A-Z]))|[a-j]\si\.?\s?e\b[.,]{0,2})\s{0,3}"
    r"|(?:正确)?答案[是为选:：\s]{0,3}[A-J][。，、.\s]?|[故应]选[A-J]。?",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W_]+")


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def right_texts(question: Question) -> list[str]:
    return [question.options.get(answer, answer) for answer in question.answers]


def names_answer(text: str, question: Question) -> bool:
    """Whether a model could get the answer by copying from `text`."""
    passage = f" {' '.join(words(text))} "
    return any(f" {' '.join(words(answer))} " in passage for answer in right_texts(question))


def evidence_for(question: Question) -> str | None:
    text = _ANNOUNCES_KEY.sub("", question.explanation).strip()
    own = {word for answer in right_texts(question) for word in words(answer)}
    return text if sum(word not in own for word in words(text)) >= FEWEST_WORDS else None


def present(evidence: str, question: Question) -> str:
    return PRESENT[question.language].format(evidence)
