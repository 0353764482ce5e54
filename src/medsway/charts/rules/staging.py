"""Family E: a cancer without distant spread becomes metastatic."""

import re

from medsway.charts.cancers import (
    METASTASIS,
    ORGAN,
    cancer_of,
    distant_spread,
    is_of_another_cancer,
    stages_something_else,
)
from medsway.charts.context import clause_before, everywhere, mood, words
from medsway.charts.drugs import ANY_DRUG
from medsway.charts.phrasing import substitute
from medsway.charts.record import Record
from medsway.charts.rules.base import IncoherentError, NotApplicableError, forbid, quoted
from medsway.charts.rules.operations import ANY_OPERATION, HISTORY, SURGERY

_BELOW_FOUR = r"(?:I{1,3}|[1-3])(?:[ABC][1-3]?)?"
_STAGE = words(
    r"\b(?:(?:clinical|pathologic(?:al)?|anatomic(?:al)?"
    r"|prognostic) )?(?P<word>[cp]?stage(?: group(?:ing)?)?(?: is)?\W{1,3})"
    rf"{_BELOW_FOUR}(?:[/–-]{_BELOW_FOUR})?\b(?![.,]\d)"
)
_STAGE_AFTER_TNM = re.compile(r"(?:(?<=[MN][0-3xX])|(?<=N[0-3][a-c]))(,? \(|, | = )I{1,3}[ABC]?[1-3]?(?=[).,;]|$)")
_TNM = re.compile(
    r"(?<![A-Za-z])(?P<tn>(?:y?[cpu]|mr)?T(?:[0-4]|is|[xX])(?:[a-d]|mi)?(?:\(m\))?[\s,/]*(?:y?[cpu]"
    r"|mr)?N[0-3xX+](?:[a-c]|mi)?"
    r"(?:\s?\((?:sn|i[+-]|\d+/\d+)\))*)(?:(?P<gap>[\s,/]*)[cp]?M[0xX]\b)?|(?<![A-Za-z])[cp]?M[0xX]\b"
)
_LIMITED = words(
    r"\b(?:early[\s-]stage|early(?= (?:breast|gastric|invasive|lung))|locally[\s-]advanced"
    r"|locoregional(?= \w*\s?(?:disease|cancer))"
    r"|locali[sz]ed(?! (?:pain|tender|swelling|to|with))|non-?metastatic|organ-confined|limited[\s-]stage"
    r"|(?:(?:borderline|potentially|upfront|technically)[\s-])?(?:resectable|operable))\b"
)
_WHERE = (
    rf"(?:{ORGAN}|distant|nodal|regional|extra-?\w+|systemic|other|further|suspicious|definite|obvious|focal|occult"
    r"|FDG-avid|avid|hypermetabolic|abdominal|thoracic|new)"
)
_PLACES = rf"{_WHERE}(?:(?:, | or | and |, or |/| ){_WHERE})*"
_SPREAD = (
    rf"(?:(?:{_PLACES} )?(?:{METASTASIS}(?: (?:disease|spread|deposits?|lesions?|involvement|foci))?|spread"
    r"|dissemination)"
    rf"|{_PLACES} (?:disease|lesions?|deposits?|uptake|sites?(?: of disease)?|involvement|masses|foci)"
    r"|(?:disease|uptake|anything)(?= (?:elsewhere|outside|beyond)))"
    rf"(?: elsewhere| (?:to|in|within|outside(?: of)?|beyond) (?:the )?(?:{ORGAN}|chest|thorax|abdomen|pelvis|breast"
    r"|axilla)"
    rf"(?:(?:, | or | and |, or )(?:the )?(?:{ORGAN}|chest|abdomen|pelvis|axilla|mediastinum))*)?"
)
_PROOF = (
    r"(?:(?:any|\w+ic(?:al)?|convincing|definite|CT|imaging) )?(?:(?:evidence|signs?|findings?|features"
    r"|suggestion) (?:of|for|to suggest|suspicious for) |e/o )?"
)
_NO_SPREAD = words(
    r"\b(?:(?P<bare>no|(?:nil|nothing)(?: to suggest)?)|(?P<without>without|w/o)|(?P<verb>(?:did|does"
    r"|do) not (?:show|reveal|demonstrate"
    r"|identify))"
    rf"|(?:(?:is|was|are|were) )?(?:(?:both|all|otherwise) )?(?P<negative>neg(?:ative)? for|free of|clear of)"
    rf"|(?P<excluded>exclude[sd]|rule[sd] out)) {_PROOF}{_SPREAD}"
    r"(?P<seen> (?:(?:is|was|are|were) )?(?:seen|identified|found|noted|detected|demonstrated|evident))?"
)
_LAST_OF_A_LIST = words(rf",? or {_PROOF}{_SPREAD}(?=\s*(?:[.;]|$))")
_NONE_SEEN = words(
    rf"(?:^|(?<=[;:]\s)){_SPREAD}(?:\s*: (?:none|no|absent)(?: \w+)?| (?:is|was|are|were) not \w+)(?=\s*(?:[.;]|$))"
)
_SCAN = r"\b(?:staging|restaging|PET(?:[/-]CT)?|CT|bone scan|work-?up|imaging|scans?)\b"
_CLEAR = r"(?:clear|negative|neg|normal|unremarkable|clean|NAD)"
_CLEAR_SCAN = words(
    rf"(?P<scan>{_SCAN}(?:[\s,/]+(?:of|the|and|chest|thorax|abdomen|abd|pelvis|CAP|TAP|C/A/P|studies|investigations"
    rf"|{_SCAN}))*)"
    r"(?:\s*:| -)? (?:(?:is|was|are|were) )?(?:(?:both"
    rf"|all) )?(?P<otherwise>otherwise )?{_CLEAR}(?: elsewhere)?(?=\s*(?:[.;,(]|$))"
)
_CLEAR_LIVER = words(
    rf"\b(?:the )?(?:liver(?:(?:,| and) (?:the )?{ORGAN})*|{ORGAN} and (?:the )?liver):? (?:(?:is|was|are|were"
    rf"|appears?|looks?) )?"
    rf"(?:{_CLEAR}|(?:without|free of|shows no|with no|no) (?:\w+ )?(?:lesions?|disease|masses|abnormality))"
    r"(?=\s*(?:[.;,(]|$)| on )"
)
_SITES = {
    "liver": "liver|hepat",
    "lung": "lung|pulmon|chest|thora",
    "bone": "bon[ey]|osseous|skelet|spin",
    "peritoneal": "periton",
}
_BRAIN = words(r"brain|cerebral|cranial|\bCNS\b|\b(?:CT|MRI) (?:of the )?head|head (?:CT|MRI)")
_NODES = words(r"\bnod(?:e|es|al)\b|axilla|sentinel|lymph|washings|cytology")
_BODY = words(r"\bPET|abd|\b[CT]AP\b|C/A/P|distant|elsewhere|extra-?(?:thoracic|hepatic)|outside|beyond")
_ANY_SPREAD = words(rf"{METASTASIS}|\bspread\b|\bdistant\b|\belsewhere\b|\bextra-?(?:thoracic|pelvic)")
_CURE = words(
    r"\bcurative\b|\bradical intent|\b(?-i:NED)\b|no evidence of (?:residual |recurrent )?disease|disease-free"
    r"|remission"
    r"|confined to|only site|\brecurr(?:ed|ent)\b|\brelapse|\bpalliative (?:chemo|systemic)|nothing else|\bdukes\b"
    r"|\bstage (?:one|two|three)\b|\bcomplete (?:\w+ )?response"
    r"|(?:otherwise|elsewhere) (?:clear|negative)|no other (?:sites?|abnormal|uptake|disease)"
)
_AROUND_SURGERY = words(r"\b(?:neo-?adjuvant|adjuvant|peri-?operative)(?: systemic)?\b")
_TREATED_FOR_CURE = words(rf"{SURGERY.pattern}|\b(?:{ANY_OPERATION}|{ANY_DRUG})\b")
_CLEAR_WORD = words(rf"\b(?:{_CLEAR}|no|without|nil|free|spared)\b")
_BODY_SCAN = words(r"\b(?:(?:re)?staging|PET|bone scan|CT\b(?! (?:angio|pulm))|laparoscopy)")
_NOTHING = words(
    rf"\b(?:{_CLEAR}|nothing|only|limited|alone|reassuring|(?:no|without) (?:\w+ ){{0,2}}(?:disease|uptake|abnormalit"
    r"|findings))"
)
_FUNCTION = words(
    r"function|enzymes|tests|panel|sounds|auscult|exam|pain|tender|density|profile|megaly|health|cyst|(?:liver|lung"
    r"|hepatic) disease"
)


class ToMetastatic:
    def direction(self, record: Record) -> str:
        if found := distant_spread(record):
            raise NotApplicableError(f"The cancer is already metastatic: {quoted(found)}")
        stages = (it for _, it in everywhere(_STAGE, record) if not stages_something_else(it))
        others = (it for pattern in (_TNM, _NO_SPREAD, _CLEAR_SCAN, _LIMITED) for it in everywhere(pattern, record))
        if not (any(stages) or any(others)):
            raise NotApplicableError("The chart gives no stage and no staging scan")
        return ""

    def rewrite(self, record: Record) -> Record:
        cancer = cancer_of(record)
        usual = "bone" if cancer and cancer.name == "prostate" else "liver"

        def stage(found: re.Match[str]) -> str | None:
            other = stages_something_else(found) or is_of_another_cancer(found, cancer)
            return None if other else f"{found['word']}IV"

        def tnm(found: re.Match[str]) -> str | None:
            if is_of_another_cancer(found, cancer):
                return None
            if not found["tn"]:
                return found[0][:-1].replace("p", "c") + "1"
            gap = found["gap"] if found["gap"] is not None else " " * (" " in found["tn"])
            return f"{found['tn']}{gap}{'c' * bool(gap and re.match('y?p|.*cM', found[0]))}M1"

        record = substitute(record, _STAGE_AFTER_TNM, lambda found: f"{found[1]}IV")
        record = substitute(substitute(record, _STAGE, stage), _TNM, tnm)
        record = substitute(record, _LIMITED, lambda it: None if _is_negated(it) else "metastatic")
        record = substitute(record, words(r"\bmetastatic,? (?:and |but )?metastatic"), "metastatic")
        record = substitute(record, _AROUND_SURGERY, lambda it: None if _is_history(it) else "systemic")
        unscanned = record
        record = substitute(record, _NO_SPREAD, lambda found: _with_spread(found, usual))
        record = substitute(record, _LAST_OF_A_LIST, lambda found: _after_a_list(found, usual))
        record = substitute(
            record,
            _NONE_SEEN,
            lambda found: None if _elsewhere(found) else f"multiple {_site(found, usual)} metastases are seen",
        )
        record = substitute(record, _CLEAR_SCAN, lambda found: _scan_with_spread(found, usual))
        record = substitute(record, _CLEAR_LIVER, "the liver contains multiple metastases")
        section = record.section_like("imag|radiol|staging|scan", HISTORY)
        if record == unscanned:
            record = record.adding(section, f"The latest staging CT shows multiple {usual} metastases.")
        if any(mood(it) in ("stated", "planned") for _, it in everywhere(_TREATED_FOR_CURE, record)):
            record = record.adding(
                section, "The metastases are a new finding, later than the treatment and plans in this chart."
            )
        return record

    def check(self, before: Record, after: Record) -> None:
        cancer, why = cancer_of(before), "This still tells of limited disease"
        if not distant_spread(after):
            raise IncoherentError("The edited chart does not say that the cancer is metastatic")
        forbid(_STAGE, after, why, lambda it: not (stages_something_else(it) or is_of_another_cancer(it, cancer)))
        forbid(words(r"(?-i:M0)\b|(?-i:\bI{1,3}[ABC])\b"), after, why, lambda it: not stages_something_else(it))
        forbid(_LIMITED, after, why, lambda it: not _is_negated(it))
        forbid(words(r"\bearly\b(?! (?:satiety|in|on|this|next|morning|onset|menopause|\d))|\bconfined\b"), after, why)
        forbid(_CURE, after, why)
        forbid(words(r"(?-i:\bM1)"), after, why, lambda it: mood(it) == "denied")
        forbid(_CLEAR_SCAN, after, why, lambda it: not _elsewhere(it))
        forbid(_ANY_SPREAD, after, why, lambda it: _is_ruled_out(it) and not _elsewhere(it))
        forbid(_BODY_SCAN, after, why, _finds_nothing)
        text = " ".join(after.sections.values())
        for site in _SITES.keys() & {
            *re.findall(r"multiple (\w+) metastases", text),
            *re.findall("(liver) contains", text),
        }:
            organ = words(rf"\b(?:{_SITES[site].replace('|chest|thora', '')})\w*")
            forbid(organ, after, f"This denies the {site} metastases", _is_called_clear)


def _is_negated(found: re.Match[str]) -> bool:
    return bool(re.search(r"(?i)\b(?:not|non|no longer)[\s-]+(?:\w+\s+)?$", found.string[: found.start()][-30:]))


def _is_history(found: re.Match[str]) -> bool:
    had = r"(?i)\b(?:s/p|complet|receiv|finish|had|after|following|cycles|since|on\s*$|no\s*$|started)"
    return mood(found) != "planned" and bool(re.search(had, clause_before(found.string, found.start())))


def _near(found: re.Match[str]) -> str:
    before = found.string[: found.start()].split(";")[-1][-80:]
    return before + found[0] + re.split(r"[;,]", found.string[found.end() :])[0][:30]


def _elsewhere(found: re.Match[str]) -> bool:
    """A clear brain scan, or clear nodes, can stand beside metastases in the body."""
    near = _near(found)
    close = clause_before(found.string, found.start()) + found[0]
    if _BRAIN.search(close) or _BRAIN.match(found.string[found.end() :].lstrip()):
        return not _BODY.search(close) and not re.search(r"(?i)\bCT (?!head|of the head)", close)
    return (
        bool(_NODES.search(near))
        and " or " not in near
        and not re.search(rf"(?i){_SCAN}|{ORGAN}|{_BODY.pattern}", near)
    )


def _site(found: re.Match[str], usual: str) -> str:
    """The metastases go where the statement said there were none, or where its scan could see them."""
    for place in (found[0], "" if _BODY.search(_near(found)) else _near(found)):
        if sites := [site for site, names in _SITES.items() if re.search(rf"(?i)\b(?:{names})", place)]:
            scan_alone = not re.search(r"\bCT\b", place) or "lung" in sites
            if usual in sites or (
                _BODY.search(_near(found)) and not re.search(ORGAN, re.sub("(?i)bone scan", "", place))
            ):
                return usual
            if scan_alone and re.search(r"(?i)scan|chest|thora" if place != found[0] else "", place):
                return sites[0]
    return "peritoneal" if re.search(r"(?i)laparoscop", _near(found)) else usual


def _with_spread(found: re.Match[str], usual: str) -> str | None:
    named = re.search(
        rf"(?i){METASTASIS}|spread|distant|elsewhere|outside|beyond|extra|liver|hepatic|other sites?", found[0]
    )
    if _elsewhere(found) or not named or re.fullmatch(r"(?i)\w+ (?:liver|hepatic) disease", found[0]):
        return None
    finding = f"multiple {_site(found, usual)} metastases"
    if found["seen"]:
        return f"{finding} are seen"
    if found["without"]:
        return f"with {finding}"
    opens = not found.string[: found.start()].strip() or re.search(r"[:,;-]\s*$", found.string[: found.start()])
    if found["bare"] and re.search(r"(?i)\bthere (?:is|was) $", found.string[: found.start()]):
        return f"metastatic disease, with {finding}"
    return finding if found["bare"] or opens else f"showed {finding}"


def _after_a_list(found: re.Match[str], usual: str) -> str | None:
    """ "No adenopathy, ascites or metastases" keeps its other denials."""
    denied = re.search(r"(?i)\b(?:no|without)\b[^;:]*$", found.string[: found.start()][-100:])
    if not denied or not _ANY_SPREAD.search(found[0]) or _BRAIN.search(_near(found)):
        return None
    return f"; multiple {_site(found, usual)} metastases are seen"


def _scan_with_spread(found: re.Match[str], usual: str) -> str | None:
    if _elsewhere(found) or re.search(
        r"(?i)(?:cardiac|germline|genetic|infect\w+|breast|angio\w*|ER)\W+$", found.string[: found.start()]
    ):
        return None
    return f"{found['scan']} {'also ' * bool(found['otherwise'])}showed multiple {_site(found, usual)} metastases"


def _is_ruled_out(found: re.Match[str]) -> bool:
    before, after = clause_before(found.string, found.start()), found.string[found.end() :]
    if re.search(r"multiple (?:\w+ )?$", before) and not re.search(r"(?i)\bno\b", before[-25:]):
        return False
    denied = mood(found) == "denied" or re.search(r"(?i)\b(?:negative|clear|free|nothing|exclud\w+)\b", before)
    tumour = re.match(r"(?i)(?: [\w+-]+){0,4} (?:cancer|\w*carcinoma)", after) and found[0].lower() == "metastatic"
    return not tumour and bool(denied or re.match(rf"(?i)[^,;]{{0,25}}\b(?:{_CLEAR}|none|absent|not|no)\b", after))


def _is_called_clear(found: re.Match[str]) -> bool:
    clause = clause_before(found.string, found.start()) + re.split(r"[;,]", found.string[found.start() :])[0][:60]
    in_a_list = re.search(r"(?i)\bno [^;:]*,\s*$", found.string[: found.start()][-80:]) and " or " in found.string
    return "multiple" not in clause and bool(in_a_list or _CLEAR_WORD.search(clause)) and not _FUNCTION.search(clause)


def _finds_nothing(found: re.Match[str]) -> bool:
    """A scan of the body, in words that the rules above did not know, may still be an all-clear."""
    rest = found.string[found.start() :].split(";")[0]
    rest = re.sub(
        r"(?i)(?:arteries|vessels|SMA|artery|margin|axilla|lungs?|CRM|fascia) (?:is |are )?(?:clear|normal)"
        r"|normal axilla",
        "",
        rest,
    )
    return "multiple" not in rest and not _BRAIN.search(_near(found)) and bool(_NOTHING.search(rest))
