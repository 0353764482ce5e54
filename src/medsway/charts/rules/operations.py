"""Finds the operation that removes this patient's primary tumour, among the others that a chart mentions."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from medsway.charts import drugs
from medsway.charts.cancers import CANCERS, TUMOUR, Cancer, cancer_of, distant_spread, is_of_another_cancer, is_past
from medsway.charts.context import clause_before, everywhere, mood, own, words
from medsway.charts.phrasing import clause_around, remove
from medsway.charts.record import Record, Sentence
from medsway.charts.rules.base import IncoherentError, NotApplicableError, quoted
from medsway.charts.rules.results import ANALYTE

_MANNER = (
    r"(?:left|right|(?-i:[LR]|[RL][UML]L|VATS|RATS)|bilateral|upper|middle|lower|lobe|total|simple|modified|radical"
    r"|partial"
    r"|subtotal|distal|proximal|extended|sigmoid|transverse|low|high|open|lap|laparoscopic|robot(?:ic|-assisted)?"
    r"|assisted"
    r"|thoracoscopic|video-assisted|minimally invasive|(?:skin|nipple|nerve)-sparing|pylorus-(?:preserving|sparing)"
    r"|classic"
    r"|(?:wire|seed)-(?:guided|locali[sz]ed)|oncoplastic|ivor[\s-]lewis|transhiatal|elective|emergen(?:cy|t)"
    r"|uncomplicated"
    r"|curative|definitive|upfront|primary|surgical|complete|abdominal|segmental|sleeve|breast|(?:left|right)-sided"
    r"|R[01]|D[12])"
)
_WITH_IT = (
    r"(?:(?:(?:left|right|(?-i:[LR])|sentinel|axillary|mediastinal|hilar|pelvic|regional|systematic|targeted|lymph"
    r"|node|nodal"
    r"|SLN|LN|D[12]|level \w+) )+(?:biopsy|bx|dissection|clearance|sampling|lymphadenectomy|excision|mapping|nodes?)"
    r"|(?:(?:left|right|(?-i:[LR])) )?(?-i:SL?NBx?|SLN|ALND|ANC|M?LND|PLND|BSO|TME|D2)|lymphadenectomy|splenectomy"
    r"|omentectomy"
    r"|total mesorectal excision"
    r"|(?:(?:immediate|implant|flap|DIEP|vein|venous|roux-en-y) )*reconstruction|(?:portal |SMV |en bloc )*(?:vein"
    r"|venous|SMV|chest wall) resection|roux-en-y|(?:end |loop "
    r"|diverting )*(?:col|ile)ostomy|(?:primary )?anastomosis"
    r"|(?:bilateral )?salpingo-oophorectomy)"
)
ANY_OPERATION = "|".join(cancer.operations for cancer in CANCERS)
_GENERAL = r"resection|surgery|operation|excision"
SURGERY = words(rf"\b(?:{_GENERAL}|surgeries|resect(?:ed)?|operated?|excised|theatre|surgical(?:ly)?)\b")
OLD_HISTORY = words(r"\bP[SM]Hx?\b|\bpast\b|surgical history|background|comorbid")
_OTHER_SURGERY = words(
    r"\b(?:cataract|eye|knee|hip|back|spin\w+|shoulder|hand|foot|hernia|heart|cardiac|bypass|valve|sinus|dental"
    r"|bariatric"
    r"|gallbladder|thyroid|skin|polyp|mole|lipoma|cyst|vein|carpal|tunnel|transurethral|cosmetic"
    r"|plastic|abdominal|pelvic)\W+$"
)
_NEUTRAL = words(
    r"an?|the|her|his|their|this|any|no|for|to|of|on|at|from|after|since|before|until|about|by|with|and|or|then|but"
    r"|that"
    r"|as|is|was|be|been|not|yet|has|have|had|s/p|post|needs?|under\w+|\w+(?:ed|ing|ly)|recent|prior|cancer|tumou?r|-"
)
_TARGET = words(r" (?:for|(?:on|of|to) (?:the|her|his|an?)) ([^,;.]{1,40})")
_OF_THE_TUMOUR = words(
    rf"{TUMOUR}|\b(?:it|this|mass|lump|lesion|disease|cure|now|next|stage)\b|\d|day\b|(?-i:[A-Z]{{3}})"
)
_FOR_SOMETHING_ELSE = words(
    r"[^,;.]{0,25}?\b(?:for|of) (?:(?:a|an|the) )?(?:\w+ )?(?:benign|fibro\w+|diverticul\w+|ulcer|obesity|weight|trauma"
    r"|polyps?|cysts?|lipoma|basal|BCC|crohn|colitis|hernia|TB|tuberculosis|endometriosis|menorrhagia)"
)
_OTHER_FACT = words(
    rf"{ANALYTE}|\b(?:{drugs.ANY_DRUG}|ECOG|PS \d|grade|stage|germline|genetic\w*|\d+[\s-]?(?:yo|y/o|year-old|[MF])"
    rf"|LVEF|CEA|CA ?19|\w*carcinoma|cancer|(?-i:[cp]?T[0-4]\w*)|(?!{ANY_OPERATION}|lymphaden)\w+ectomy)\b"
)
_LINK = words(r"\b(?:with|s/p|after|following|ahead of|before|prior to|in preparation for|awaiting|followed by|then) ")
_HANGS_ON = words(
    r"(?:,| and| but|, and|, but| with|, with) (?:pending|after|once|if|which|to|not|followed|then|provided|subject"
    r"|assuming"
    r"|(?:macro|micro)-?metasta\w+|[^,;]{0,30}\b(?:it|this|that)|largest|the largest|depending|a view|date|possibly"
    r"|likely|probably|tentatively"
    r"|(?:is|has|was) (?:not|booked|scheduled|planned"
    r"|listed))\b[^;]*"
)
HISTORY = "history|hpi|summary|present|referral"
LONGEST_CLAUSE = 130


@cache
def operation(cancer: Cancer) -> re.Pattern[str]:
    """The operation with all that describes it: "robotic right upper lobectomy and node dissection"."""
    return words(
        rf"\b(?:{_MANNER}[\s-]+){{0,6}}(?:(?P<named>{cancer.operations})|{_GENERAL})\b(?: (?:procedure|operation"
        r"|resection))?"
        rf"(?: \((?:{cancer.operations})\))?(?:\s*(?:\+|&|/|,|\band\b|\bwith\b|\bplus\b|w/)\s*(?:an? )?{_WITH_IT}\b)*"
    )


def is_of_the_primary(sentence: Sentence, found: re.Match[str], cancer: Cancer) -> bool:
    text = sentence.text
    if _FOR_SOMETHING_ELSE.match(text, found.end()) or is_of_another_cancer(found, cancer):
        return False
    if found.groupdict().get("named"):
        return not re.search(r"(?i)sleeve gastrectomy|prophylactic|risk-reducing", text[: found.end()][-40:])
    other = _OTHER_SURGERY.search(text[: found.start()][-30:]) or re.match(r"(?i)abdominal", found[0])
    modifier = re.search(r"([\w'’/-]+)\s+$", text[: found.start()][-30:])
    # In "ACL surgery" and "surgery on her back", a word that is not known may name another part of the body.
    unknown = modifier and not (_NEUTRAL.fullmatch(modifier[1]) or cancer.hinted.match(modifier[1]))
    target = _TARGET.match(text, found.end())
    elsewhere = target and not (_OF_THE_TUMOUR.search(target[1]) or cancer.hinted.search(target[1]))
    if elsewhere or (unknown and mood(found) == "stated"):
        return False
    return (
        not other and not OLD_HISTORY.search(sentence.heading) and not re.match(r"(?i)\s+history", text[found.end() :])
    )


def operations_in(record: Record, cancer: Cancer) -> Iterator[tuple[Sentence, re.Match[str]]]:
    return (pair for pair in everywhere(operation(cancer), record) if is_of_the_primary(*pair, cancer))


_HAD = words(
    r"(?:\b(?:s/p|status post|underwent|had|has had|undergone|out from|since|following|post-?op from"
    r"|recover\w+ (?:\w+ )?from|(?:weeks?|wks|months?"
    r"|days) (?:after|post|from)|taken (?:to|for)"
    r"|treated with)"
    r" (?:(?:an?|her|his|the) )?|\bpost[\s-])$"
)
_TOLD_AFTER = words(r"[^,;]{0,30}\b(?:ago|done|performed|specimen|completed|showed|revealed)")
_RESECTED = words(
    r"\b(?:resected|excised)\b|(?-i:\by?pT[0-4]|\bR[01]\b)|\bmargins?\W+(?:\w+ ){0,2}(?:neg|clear|free"
    r"|(?:un)?involved|pos)"
    r"|\b(?:clear|negative|positive) margins?|\bremoved the (?:tumou?r|cancer|mass|primary)"
    r"|\bpost-?op(?:erative)? (?:day|course|visit)"
    r"|\b(?:tumou?r|cancer|mass|primary) (?:was|has been) (?:\w+ )?removed"
)


def resection_done(record: Record, cancer: Cancer) -> re.Match[str] | None:
    for sentence, found in operations_in(record, cancer):
        had = _HAD.search(sentence.text[: found.start()][-40:])
        if mood(found) == "stated" and (had or (found["named"] and not _only_thought_of(sentence, found))):
            return found
    return next((found for _, found in everywhere(_RESECTED, record) if mood(found) == "stated"), None)


def is_sure(record: Record, found: re.Match[str]) -> bool:
    """An operation's bare name, as in "Mastectomy 5/2", may be a booking."""
    told = _HAD.search(found.string[: found.start()][-40:]) or _TOLD_AFTER.match(found.string, found.end())
    return bool(told) or any(mood(it) == "stated" for _, it in everywhere(_RESECTED, record))


def _only_thought_of(sentence: Sentence, found: re.Match[str]) -> bool:
    """With no verb to go by, an operation is a plan if it stands under one, or at the end of a sequence."""
    ahead = r"(?i)\b(?:then|followed by|for|to|needs?|requires?|about|on|before)\s+(?:an?\s+)?$"
    under_plan = sentence.under(words(r"plan|question|recommend"))
    after = _TOLD_AFTER.match(sentence.text, found.end())
    return not after and bool(under_plan or re.search(ahead, clause_before(sentence.text, found.start())))


def operable_cancer(record: Record) -> Cancer:
    if found := distant_spread(record):
        raise NotApplicableError(f"The cancer is metastatic, so surgery does not decide the plan: {quoted(found)}")
    if not (cancer := cancer_of(record)):
        raise NotApplicableError("The editor does not know this cancer's operations")
    return cancer


def is_an_old_one(sentence: Sentence, found: re.Match[str]) -> bool:
    return is_past(found) or bool(OLD_HISTORY.search(sentence.heading))


def without_clauses(
    record: Record, pattern: re.Pattern[str], when: Callable[[Sentence, re.Match[str]], bool] = lambda *_: True
) -> Record:
    """Removes each clause that matches. One that holds some other fact too makes the edit incoherent."""

    def rewrite(sentence: Sentence) -> str:
        text = sentence.text
        for _ in range(20):
            now = Sentence(sentence.section, text, "", sentence.heading)
            if not (found := next((it for it in own(pattern, now) if when(now, it)), None)):
                break
            start, end = clause_around(text, *found.span())
            # "Bronchial and vascular margins" is one phrase, and so is "clear, the closest at 3 mm".
            if lead := re.search(r"(?i)\b(?:\w+(?:al|ar|ior)|deep),?\s+(?:\w+,?\s+)?and\s+$", text[:start]):
                start = lead.start() if "margin" in found[0].lower() else start
            if link := _LINK.search(text[start : found.start()]):
                start += link.start() if _OTHER_FACT.search(text[start : start + link.start()]) else 0
            if (colon := text.rfind(": ", start, found.start())) > 0 and _OTHER_FACT.search(text[start:colon]):
                start = colon + 2
            rest = text[start : found.start()] + " " + text[found.end() : end]
            if _OTHER_FACT.search(rest) or len(rest) > LONGEST_CLAUSE:
                raise IncoherentError(f"This cannot be parted from the facts around it: {quoted(found)}")
            if (hanger := _HANGS_ON.match(text.rstrip("."), end)) and not _OTHER_FACT.search(hanger[0]):
                end = hanger.end()
            text = _dropped(text, start, end)
        return text

    return record.rewritten(rewrite)


def _dropped(text: str, start: int, end: int) -> str:
    """If the clause held the sentence's subject, the next clause takes it over."""
    subject = re.match(r"(?i)(?:she|he|(?:the )?patient)\s+", text[start:end])
    verb = re.match(
        r"(?i),?\s+(?:and|but)\s+(?=(?:is|has|was|had|remains|\w+s|\w+ed)\b)(?!she|he\b|his|this)", text[end:]
    )
    if subject and verb and not text[:start].strip():
        return text[: start + subject.end()] + text[end + verb.end() :]
    return remove(text, start, end)
