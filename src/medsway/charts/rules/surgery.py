"""Family D: the primary tumour's resection is undone, or done."""

import re

from medsway.charts import drugs
from medsway.charts.cancers import Cancer, cancer_of
from medsway.charts.context import clause_before, everywhere, mood, own, words
from medsway.charts.phrasing import substitute
from medsway.charts.record import Record, Sentence
from medsway.charts.rules.base import IncoherentError, NotApplicableError, forbid, quoted
from medsway.charts.rules.operations import (
    SURGERY,
    is_an_old_one,
    is_of_the_primary,
    operable_cancer,
    operation,
    operations_in,
    resection_done,
    without_clauses,
)

IN_PLACE = "The primary tumor remains in place; there has been no operation on it."
_NUMBER = r"(?:\d+|zero|none|one|two|three|four|five|six|seven|eight|nine|ten|all|both)"
_COUNT = rf"\b{_NUMBER}\s?(?:/|of|out of)\s?(?:the )?(?:{_NUMBER}|\w+teen|twelve|eleven|twenty[\w-]*)\b"
_NODE = r"\b(?:nodes?|S?LNs?|nodal)\b"
_NODE_COUNT = words(
    rf"{_COUNT}(?: \+?[\w-]+){{0,3}} \+?{_NODE}\+?|{_NODE}[^,;.\d]{{0,35}}{_COUNT}\)?|\bsentinel\b|\bSLNs?\b"
    rf"|\b{_NUMBER}(?: \w+){{0,2}} {_NODE}(?: \w+)? (?:examined|removed|retrieved|harvested|sampled)"
)
_NO_NODE = words(r"\b(?:0|zero|none)\s?(?:/|of|out)|\b(?:negative|neg|benign|clear|free|uninvolved|no)\b")
_FROM_THE_SPECIMEN = words(
    r"\bmargins?\b(?<!spiculated\smargins)(?<!irregular\smargins)|(?-i:\bR[01]\b|\bCRM\b)|\b(?:on|at|from) ink\b|\bre-?excision"
    r"|\b(?:completely|fully) excised|\bextra-?(?:nodal|capsular) (?:extension|spread)|\btumou?r deposits?|\bclosest\b"
)
_RECOVERY = words(
    r"\b(?:incisions?|wounds?|drains?|seroma|scars?|staples|chest tube|air leak|(?-i:POD) ?#?\d+|discharged|hospital stay"
    r"|recover(?:ed|ing|y|s)|heal(?:ed|ing)|post-?op(?:erative(?:ly)?)?(?: (?:course|day|recovery|pain|changes?|ileus))"
    r"|post-?surgical changes?|without complications?|uneventful\w*|no complications?)\b"
)
_CANNOT_UNDO = words(
    r"\b(?:recurr(?:ed|ent)|(?<!of\s)recurrence(?! (?:score|risk))|relapse[d]?|residual|(?-i:RCB|TRG|pCR|NED|yp[TN])\w*"
    r"|regression (?:grade|score)|\w*stoma|(?:ile|col|ur)ostomy|anastomo\w+|conduit|reconstruct\w+|expander|flap|remnant"
    r"|(?:surgical|resection|operative|tumou?r) (?:bed|cavity|site)|no evidence of disease|disease-free|dumping)\b"
)
_AFTER_SURGERY = words(r"\b(?:(?<!neo-)adjuvant|post-?op(?:erative)?|post-?surgical)\b")
_TIMED_BY_SURGERY = words(r"\b(?:pre|post)-?op(?:erative)?\s+(?=\w)(?!visit|day|course)")
_SIZE = words(
    r"(?<![\w.])\d+(?:\.\d+)?(?:\s?x\s?\d+(?:\.\d+)?)*\s?(?:cm|mm)(?: in (?:greatest|maximum) \w+)?(?=\s*(?:[,;.]|$))"
)
_DEPTH = words(
    r"\b(?:invad\w+|extend\w+|extension|invasion|penetrat\w+|infiltrat\w+) (?:\w+ ){0,6}?(?:\w*serosa|fat|adventitia|tissues?)\b"
    r"|\bvisceral pleural? invasion"
)
_PATHOLOGY = words(r"path|histol|specimen")


def _cancer(record: Record) -> Cancer:
    cancer = cancer_of(record)
    assert cancer  # `direction` has found one
    return cancer


class RemoveResection:
    def direction(self, record: Record) -> str:
        if not resection_done(record, operable_cancer(record)):
            raise NotApplicableError("The chart records no resection of the primary tumour")
        return ""

    def rewrite(self, record: Record) -> Record:
        cancer = _cancer(record)
        forbid(_CANNOT_UNDO, record, "This follows from the operation", lambda it: not _within_operation(it, cancer))
        for sentence, found in operations_in(record, cancer):
            if is_an_old_one(sentence, found) and mood(found) == "stated":
                raise IncoherentError(f"This may be an operation for an earlier tumour: {quoted(found)}")
        involved = any(
            not _NO_NODE.search(_clause(it)) and not _within_operation(it, cancer)
            for _, it in everywhere(_NODE_COUNT, record)
        )
        biopsied = {id(found.string): True for _, found in operations_in(record, cancer)}

        def as_biopsy(found: re.Match[str]) -> str | None:
            sentence = Sentence("", found.string, "")
            if (
                id(found.string) not in biopsied
                or not is_of_the_primary(sentence, found, cancer)
                or mood(found) == "denied"
            ):
                return None
            if re.match(r"(?i)\s+margins?", found.string[found.end() :]):
                return None
            side = re.match(r"(?i)(?:\w+\s+)??(left|right|(?-i:[LR]))\s", found[0])
            return (
                f"{side[1].lower() if len(side[1]) > 1 else side[1]} breast {cancer.biopsy}"
                if side and cancer.name == "breast"
                else cancer.biopsy
            )

        record = substitute(record, operation(cancer), as_biopsy)
        record = substitute(
            record,
            words(r"\b(?:(?:completely|fully|surgically|R0) )?resected(?= (?!with|on|in|by|and|at)\w)"),
            "biopsy-proven",
        )
        for pattern in (_FROM_THE_SPECIMEN, _NODE_COUNT, _RECOVERY):
            record = without_clauses(record, pattern, lambda _, found: not _is_about_something_else(found))
        record = substitute(record, re.compile(r"(?<![A-Za-z])p(?=[TN][0-4xX]|M[0xX])|(?<=\d)p(?=N\d)"), "c")
        record = substitute(record, re.compile(r"(?<=N[0-3])([a-c]|mi)?\s?\((?:sn|i[+-])\)|(?<=N1)mi"), "")
        record = substitute(record, words(r"\b(?:pathologic(?:al)?|surgical|final) (?=stag)"), "clinical ")
        record = substitute(record, words(r"\b(?:surgical|final) (?=path|histol)"), "biopsy ")
        record = substitute(record, _TIMED_BY_SURGERY, "")
        record = substitute(record, words(r"\b(?<!neo-)adjuvant (?=\w)"), lambda it: None if _was_given(it) else "")
        record = record.rewritten(_sized_by_imaging)
        if involved:
            record = record.adding(
                record.section_like("imag|radiol|staging", "path|histol"), "Regional nodes appear involved on imaging."
            )
        return record.adding(record.section_like("history|hpi|summary|present|referral"), IN_PLACE)

    def check(self, before: Record, after: Record) -> None:
        cancer, why = _cancer(before), "This still tells of the operation"
        if found := resection_done(after, cancer):
            raise IncoherentError(f"{why}: {quoted(found)}")
        for sentence, found in everywhere(SURGERY, after):
            if mood(found) == "stated" and is_of_the_primary(sentence, found, cancer):
                raise IncoherentError(f"{why}: {quoted(found)}")
        forbid(words(rf"\b(?:{cancer.operations})\b"), after, why, lambda it: mood(it) != "denied")
        for pattern in (_FROM_THE_SPECIMEN, _NODE_COUNT, _RECOVERY, _CANNOT_UNDO, _AFTER_SURGERY):
            forbid(pattern, after, why, lambda it: not _is_about_something_else(it))
        forbid(words(r"\b(?:dissection|lymphadenectomy|(?:was|were|been) removed|removal of)\b"), after, why)
        if any(re.search(r"(?i)operat|surgery|resection|op[\s_]note", name) for name in after.sections):
            raise IncoherentError("A section is named for the operation")
        if cancer.name == "breast":
            forbid(words(r"\bradi(?:ation|otherapy)\b|(?-i:\bX?RT\b)"), after, why, _was_given)


def _clause(found: re.Match[str]) -> str:
    return clause_before(found.string, found.start()) + re.split(r"[,;]", found.string[found.start() :])[0]


def _within_operation(found: re.Match[str], cancer: Cancer) -> bool:
    return any(it.start() <= found.start() < it.end() for it in operation(cancer).finditer(found.string))


def _is_about_something_else(found: re.Match[str]) -> bool:
    return bool(
        re.search(r"(?i)\b(?:counts?|alcohol\w*|stroke|pneumonia|COVID|fracture|child|port|MRI)\b", _clause(found))
    )


def _was_given(found: re.Match[str]) -> bool:
    had = r"(?i)\b(?:s/p|complet|receiv|finish|had|cycles?|started|began|taking|(?:is|now|currently|remains) on\b)"
    return mood(found) == "stated" and bool(re.search(had, _clause(found)))


def _sized_by_imaging(sentence: Sentence) -> str:
    """A biopsy gives no size and no depth."""
    text = sentence.text
    if sentence.under(_PATHOLOGY) or "biopsy" in text.lower():
        for found in sorted([*own(_SIZE, sentence), *own(_DEPTH, sentence)], key=lambda it: -it.end()):
            text = f"{text[: found.end()]} on imaging{text[found.end() :]}"
    return text


_NOT_OPERABLE = words(
    r"\b(?:un-?resectable|inoperable|irresectable|(?:not|poor|non)[\s-](?:an? )?(?:surgical|operative|operable|resectable)"
    r"|unfit for|not (?:fit|a candidate|suitable) for|definitive (?:chemo)?rad\w+|watch[\s-]and[\s-]wait|encase\w+)"
)
_UNTOUCHED = words(
    r"\bonly (?:\w+ )?(?:procedure|intervention)|\bbiops(?:y|ied) only|\b(?:primary|tumou?r|mass) (?:\w+ ){0,2}in (?:situ|place)"
    r"|\bunresected|\bintact primary|\bno (?:\w+ )?(?:treatment|therapy) (?:so far|yet|to date)|\buntreated|\btreatment[\s-]na[iï]ve"
    r"|\b(?:not|n't) (?:yet )?(?:had|started|received|begun) (?:any )?(?:treatment|therapy)|\bsurgeons?\b|\bpre-?op\w* (?:assess|clinic|clear)"
)
_BEFORE_SURGERY = words(r"\b(?:total )?(?:neo-?adjuvant|pre-?operative|induction|peri-?operative)(?: systemic)?\b")
_RESECTABLE = words(r"\b(?<!initially\s)(?:(?:borderline|potentially|upfront)[\s-])?(?:resectable|operable)\b")


class AddResection:
    def direction(self, record: Record) -> str:
        if found := resection_done(record, operable_cancer(record)):
            raise NotApplicableError(f"The chart already records a resection: {quoted(found)}")
        return ""

    def rewrite(self, record: Record) -> Record:
        cancer = _cancer(record)
        forbid(_NOT_OPERABLE, record, "The chart rules an operation out")
        named = [found for _, found in operations_in(record, cancer) if found["named"]]
        for _, found in operations_in(record, cancer):
            if re.search(r"(?i)declin|refus", _clause(found)):
                raise IncoherentError(f"The patient turned the operation down: {quoted(found)}")
        done = (
            " ".join(named[0][0].split()) if len({it["named"].lower() for it in named}) == 1 else cancer.usual_operation
        )
        if done[1:2].islower() and not re.match(r"Whipple|Ivor|Hartmann", done):
            done = done[0].lower() + done[1:]
        done += " procedure" * bool(re.search(r"(?i)(?:whipple|hartmann)\S*$", done))

        def ask_anew(sentence: Sentence) -> str:
            about = [*own(SURGERY, sentence), *own(operation(cancer), sentence), *own(_BEFORE_SURGERY, sentence)]
            if sentence.text.endswith("?") and any(is_of_the_primary(sentence, it, cancer) for it in about):
                return "What should the treatment be from here?"
            return sentence.text

        record = record.rewritten(ask_anew)
        record = substitute(record, words(r"\bno surgery(?: \w+){0,2} (?:and no|or) "), "no ")
        for pattern in (operation(cancer), SURGERY):
            record = without_clauses(
                record, pattern, lambda sentence, found: is_of_the_primary(sentence, found, cancer)
            )
        record = without_clauses(record, _UNTOUCHED)
        record = substitute(record, _BEFORE_SURGERY, lambda it: None if _is_past(it) else "systemic")
        record = substitute(record, _RESECTABLE, lambda it: f"initially {it[0].lower()}")
        article = "an" if re.match(r"[aeiouAEIOU]|[LR]\b|[LR][A-Z]", done) else "a"
        entry = (
            f"Latest update, after all the findings and treatment recorded in this chart: the patient underwent "
            f"{article} {done}. The primary tumor was completely resected, with negative margins."
        )
        return record.adding(record.section_like("treat|course", "history|hpi|summary|present|referral"), entry)

    def check(self, before: Record, after: Record) -> None:
        cancer, why = _cancer(before), "This still tells of a tumour in place"
        if not resection_done(after, cancer):
            raise IncoherentError("The edited chart does not say that the tumour was resected")
        for pattern in (operation(cancer), SURGERY):
            for sentence, found in everywhere(pattern, after):
                if mood(found) != "stated" and is_of_the_primary(sentence, found, cancer):
                    raise IncoherentError(f"{why}: {quoted(found)}")
        forbid(_UNTOUCHED, after, why)
        forbid(_NOT_OPERABLE, after, why)
        forbid(
            words(
                r"\bdown-?(?:stag|siz)\w+|\bresectability|\bbreast conservation|\b(?:keep|preserve|save) (?:her|his) "
            ),
            after,
            why,
        )


def _is_past(found: re.Match[str]) -> bool:
    treated = mood(found) == "stated" and re.search(drugs.ANY_DRUG, _clause(found), re.I)
    return bool(treated) or _was_given(found) or mood(found) == "denied"
