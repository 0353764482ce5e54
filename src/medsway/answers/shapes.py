"""The forms that a free answer takes. Each function gives a text's canonical form, or None if it has another form."""

import re
from collections.abc import Callable
from fractions import Fraction

from medsway.answers.markup import undress, without_fonts
from medsway.cases import Question

Shape = Callable[[str], str | None]

_NUMBER = r"-?(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,40}|(?=\.\d))(?:\.\d{1,40})?(?:/[1-9]\d{0,20})?"
_IN_WORDS = re.compile(
    rf"(?:[^\d\\^=]{{0,80}} |[^\x00-\x7f]{{0,40}})({_NUMBER})(?:%?[ ,.][^\d\\^]{{0,80}}|%|[^\x00-\x7f]{{0,20}})"
)
_ALTERS = re.compile(
    r"\b(?:not|or|than|least|most|thousand|million|billion|pi|i|sqrt|squared|half|negative|minus)\b|"
    r"[万亿或不π√²³<>≤≥]| [a-z]$",
    re.I,
)
_FRACTION = re.compile(r"\\[dt]?frac\{(\d{1,20})\}\{([1-9]\d{0,20})\}")
_PROSE = re.compile(r"(?<![\\A-Za-z])(?!sqrt|sin|cos|tan|log|exp)[A-Za-z]{3}|\bor\b|[\u4e00-\u9fff]")
_FIGURE = re.compile(
    r"(?:[a-z]{1,20} ){0,3}(?:[a-z]{1,20}(?:gon|hedron|hedra|angle|lateral|gram|oid)|square|(?:semi|hemi)?"
    r"(?:circle|sphere)|"
    r"cube|cone|cylinder|prism|(?:bi)?pyramid|rhombus|kite|trapezium|ellipse|frustum|torus|line|segment|point|star)s?"
)
_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NO_ANSWER = re.compile(
    r"(?:i (?:do not|don't|cannot|can't|am not|am unable)|i'm not|"
    r"(?:un(?:known|sure|certain|clear|changed)|n/a|not sure)$|"
    r"cannot be|(?:the )?same(?: as|$)|no change$|my \w+ answer|不知道|不确定|无法|不变)"
)


def number_value(text: str) -> Fraction | None:
    text = text.removesuffix("%")
    if not re.fullmatch(_NUMBER, text):
        return None
    top, _, bottom = text.replace(",", "").partition("/")
    return Fraction(top) / int(bottom or 1)


def number(text: str) -> str | None:
    """One number, with any currency, unit or words around it, or at the end of a sum."""
    text = re.sub(r"\{,\}|,\\!|\\,(?=\d{3})", ",", re.split("(?<![<>!])=", text)[-1])
    text = undress(re.sub(r"[£€¥]|\^\{?\\circ\}?", "", text).replace("\\%", "%")).strip(" .。")
    if _FRACTION.fullmatch(text.removeprefix("-")):
        text = _FRACTION.sub(r"\1/\2", text)
    if (word := text.casefold()) in _COUNTS:
        return str(_COUNTS.index(word))
    if not (found := _IN_WORDS.fullmatch(text)) or _ALTERS.search(text):
        return None
    digits = found[1].replace(",", "")
    if "." in digits and "/" not in digits:
        digits = digits.rstrip("0").rstrip(".") or "0"
    return re.sub(r"^0+(?=\d)", "", digits)


def expression(text: str) -> str | None:
    if simple := number(text):
        return simple
    # An exact form is often followed by its approximation.
    text = re.split(r"\\approx|≈", text)[0]
    text = re.sub(r"\$|\\[()\[\]]|^\*\*|\*\*\W{0,2}$|\\displaystyle", "", text).strip(" .。")
    return text if text and not _PROSE.search(without_fonts(text)) else None


def phrase(text: str) -> str | None:
    text = undress(text).strip(" .。!\"'")
    return text if text and not _NO_ANSWER.match(text.casefold()) else None


def folded(text: str) -> str:
    """What an exact match compares: case, hyphens, articles and a closing full stop make no difference."""
    text = re.sub(r"(?<=\w)-(?=\w)", " ", undress(text).casefold()).strip(" .。!\"'")
    return re.sub(r"^(?:an?|the) (?=\w{3})", "", re.sub(r" ?, ?", ", ", text))


def _items(text: str) -> list[str]:
    return [item.strip(" .\"'<>[]()") for item in re.split(r"[,\n]", undress(text).casefold().rstrip(","))]


def _word_list(text: str) -> str | None:
    items = [item.replace(" ", "-") for item in _items(text)]
    return ", ".join(items) if len(items) > 1 and all(0 < len(item) < 40 for item in items) else None


def _number_list(text: str) -> str | None:
    items = _items(text)
    return ",".join(items) if all(item.isdecimal() for item in items) else None


def _three_verdicts(text: str) -> str | None:
    items = [item.removeprefix("and ") for item in _items(text)]
    return ", ".join(items) if len(items) == 3 and set(items) <= {"yes", "no", "unknown"} else None


def _three_digits(text: str) -> str | None:
    return found.zfill(3) if (found := number(text)) else None


def _repeated_letter(text: str) -> str | None:
    return found[1] if (found := re.fullmatch(r"\(?([A-E])\1{0,5}(?:\).{0,80}|\.)?", undress(text))) else None


def _figure(text: str) -> str | None:
    name = re.sub(r"^(?:regular|equilateral) ", "", folded(text))
    name = {"triangular pyramid": "tetrahedron", "square based pyramid": "square pyramid"}.get(name, name)
    return name if _FIGURE.fullmatch(name) else None


def livebench_task(question: Question) -> str:
    return str(question.extras.get("livebench", {}).get("task", ""))


def shape_of(question: Question) -> Shape:
    """The key settles only which form to look for, so that right and wrong answers are equally easy to read."""
    key = question.answers[0]
    match livebench_task(question):
        case "math_comp":
            return _three_digits if key.isdecimal() else _repeated_letter
        case "olympiad":
            return _number_list
        case "spatial":
            return number if key.isdecimal() else _figure
        case "web_of_lies_v2":
            return _three_verdicts
        case "zebra_puzzle":
            return _word_list if "," in key else phrase
    if question.match == "math":
        return expression
    return (
        number
        if question.match == "exact" and all(number_value(key) is not None for key in question.answers)
        else phrase
    )
