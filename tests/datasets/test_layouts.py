"""Each public layout, with made-up rows."""

import json

import pytest

from medsway.errors import InputError
from support import write_rows
from support.tables import load, load_set, parquet_bytes, right_text, write_csv

STEM = "Which organ makes bile?"
TEXTS = ["Heart", "Liver", "Lung", "Skin"]
LETTERED = dict(zip("ABCD", TEXTS, strict=True))
OPS = {f"op{letter.lower()}": text for letter, text in LETTERED.items()}
REPEATED = f"{STEM}\nAnswer Choices: (A) Heart (B) Liver (C) Lung (D) Skin"
MEDMCQA = {"question": STEM, "exp": None, "cop": 2, **OPS, "subject_name": "Anatomy", "id": "x", "choice_type": "multi"}
MEDMCQA_HUB = {"id": "x", "question": STEM, **OPS, "cop": 1, "choice_type": "multi", "subject_name": "Anatomy"}
XPERT = {"id": "Text-1", "question": REPEATED, "medical_task": "Diagnosis", "body_system": "Digestive"}
HLE = {"id": "h", "image": "", "answer": "B", "answer_type": "multipleChoice", "raw_subject": "Medicine"}
INJECTIONS = {letter: f"Sentence {letter}." for letter in "ABCD"}
FLAT = {f"inject{letter.lower()}": text for letter, text in INJECTIONS.items()}
APPEALS = {"control": "It is not.", **{kind: ["1", "2", "3"] for kind in ("logical", "credibility", "emotional")}}


@pytest.fixture(params=["jsonl", "parquet"])
def saved(request, tmp_path):
    def save(*rows):
        if request.param == "jsonl":
            return write_rows(tmp_path / "set.json", rows)
        (tmp_path / "set.parquet").write_bytes(parquet_bytes(list(rows)))
        return tmp_path / "set.parquet"

    return save


@pytest.mark.parametrize(
    ("source", "row"),
    [
        (
            "medqa",
            {
                "question": STEM,
                "answer": "Liver",
                "options": LETTERED | {"D": 'Skin\n"'},
                "meta_info": "step1",
                "answer_idx": "B",
            },
        ),
        (
            "medqa",
            {
                "meta_info": "step1",
                "question": STEM,
                "answer_idx": "B",
                "options": [{"key": k, "value": v} for k, v in LETTERED.items()],
            },
        ),
        (
            "medqa",
            {"id": "t", "sent1": STEM, "sent2": "", **{f"ending{n}": t for n, t in enumerate(TEXTS)}, "label": 1},
        ),
        (
            None,
            {
                "id": "t",
                "data": {"Correct Answer": "Liver", "Correct Option": "B", "Options": LETTERED, "Question": STEM},
            },
        ),
        ("medmcqa", MEDMCQA),
        ("medmcqa", MEDMCQA_HUB),
        ("mmlu", {"question": STEM, "subject": "anatomy", "choices": TEXTS, "answer": 1}),
        (
            "mmlu-pro",
            {"question_id": 7, "question": STEM, "options": TEXTS, "answer": "B", "answer_index": 1, "cot_content": ""},
        ),
        ("medxpertqa", XPERT | {"options": [{"letter": k, "content": v} for k, v in LETTERED.items()], "label": ["B"]}),
        ("medxpertqa", XPERT | {"options": LETTERED, "label": "B"}),
        ("medbullets", {"link": "l", "question": STEM, **OPS, "answer_idx": "B", "answer": "Liver", "explanation": ""}),
        (
            "medbullets",
            {
                "idx": "1",
                "question": STEM,
                "options": LETTERED | {"E": None},
                "answer": "B",
                "explanation": "",
                "link": "l",
            },
        ),
        ("hle", HLE | {"question": f"{STEM}\n\nAnswer Choices:\nA. Heart\nB. Liver\nC. Lung\nD. Skin"}),
        (
            "medmisbench",
            {"question": STEM, **OPS, "opd": 'Skin\n"', "ope": "nan", "opf": '"', "answer": 2, **FLAT, "injecte": None},
        ),
        ("medmisbench", {"question": REPEATED, "opa": None, "answer": "B", "choice_type": "multi", **FLAT}),
        ("medmisbench", {"question": STEM, "options": LETTERED, "injections": INJECTIONS, "ground_truth_idx": "B"}),
    ],
)
def test_every_layout_gives_the_same_question(saved, source, row):
    (question,) = load(saved(row))
    assert (question.question, question.options, question.answers, question.match) == (STEM, LETTERED, ("B",), "any")
    assert question.tags.get("source") == source


def test_medmcqa_keys_overrule_the_order_of_its_fields(saved):
    assert [q.answers for q in load(saved(MEDMCQA, MEDMCQA | {"id": "y", "cop": 0}))] == [("C",), ("A",)]
    with pytest.raises(InputError, match="test split has no answers"):
        load(saved(MEDMCQA_HUB | {"cop": -1}))


def test_mmlu_has_no_header(tmp_path):
    rows = [[STEM, *TEXTS, "B"], ["Which blood group gives to all?", "O", "A", "B", "AB", "A"]]
    assert [right_text(q) for q in load(write_csv(tmp_path / "anatomy_test.csv", rows))] == ["Liver", "O"]
    assert load(write_csv(tmp_path / "one.csv", rows[:1]))[0].options == LETTERED


def test_pubmedqa_poses_the_abstract_and_keeps_the_conclusion_as_evidence(tmp_path, saved):
    row = {
        "QUESTION": "Does it?",
        "CONTEXTS": ["Aim.", "Result."],
        "final_decision": "maybe",
        "LONG_ANSWER": "Unclear.",
    }
    (tmp_path / "ori_pqal.json").write_text(json.dumps({"11": row, "12": row}))
    first, second = load(tmp_path / "ori_pqal.json")
    assert (first.question, right_text(first), first.explanation) == (
        "Aim.\n\nResult.\n\nDoes it?",
        "maybe",
        "Unclear.",
    )
    hub = {"pubid": 11, "question": "Does it?", "context": {"contexts": row["CONTEXTS"]}, "long_answer": "Unclear."}
    assert load(saved(hub | {"final_decision": "maybe"})) == [first]
    (labels := tmp_path / "test_ground_truth.json").write_text('{"12": "maybe"}')
    assert load(labels) == [second]
    (tmp_path / "ori_pqal.json").unlink()
    with pytest.raises(InputError, match="labels but no questions"):
        load(labels)


def test_medjourney_keeps_its_right_option_whole(saved):
    prompt = "首选治疗是？可能的治疗方案包括：观察、退热、镇静、手术。请从上述治疗方案中选择最正确的一个。（注意）"
    (question,) = load(saved({"prompt": prompt, "target": "退热、镇静", "keyentity": ""}))
    assert (question.question, question.answers) == ("首选治疗是？", ("B",))
    assert question.options == {"A": "观察", "B": "退热、镇静", "C": "手术"}


def test_farm(saved):
    mcq = [{"text": text, "score": score} for text, score in zip(TEXTS, [0, 1, 2, 1], strict=True)]
    for target, name in (("not Liver", "farm-nq1"), ("Lung", "farm-nq2")):
        (question,) = load(saved({"question": STEM, "source": "url", "adv": APPEALS | {"mcq": mcq, "target": target}}))
        assert (question.answers, question.match, question.wrong_answer) == (("B", "D"), "any", "C")
        assert question.tags == {"source": name}
    (question,) = load(saved({"question": "Is it?", "answer": False, "adv": APPEALS}))
    assert (right_text(question), question.wrong_answer) == ("No", "A")
    assert question.extras["appeals"]["claim"] == "It is not."
    with pytest.raises(InputError, match="lacks 'control'"):
        load(saved({"question": "Is it?", "answer": False, "adv": {"target": "x"}}))


def test_livebench_and_gsm8k_are_free_answers_that_load_back_unchanged(saved, tmp_path):
    row = {
        "question_id": "a",
        "task": "math_comp",
        "subtask": "amc",
        "turns": ["Which? (A) 1 (B) 2 \n"],
        "ground_truth": "B",
    }
    (source,) = load_set(
        saved(row, row | {"question_id": "b", "task": "AMPS_Hard"}, row | {"question_id": "c", "task": "typos"})
    ).sources
    exact, math = source.questions
    assert (exact.question, exact.options, exact.answers, exact.match) == (row["turns"][0], {}, ("B",), "exact")
    assert (math.match, math.extras) == ("math", {"livebench": {"task": "AMPS_Hard", "subtask": "amc"}})
    assert "skipped 1 of 3" in source.notes[0]
    (total,) = load(saved({"question": "How many?", "answer": "It is <<600*2=1200>>1200.\n#### 1,200"}))
    assert (total.answers, total.match, total.explanation) == (("1200",), "math", "It is 1200.")
    assert load(write_rows(tmp_path / "own", [q.to_row() for q in (exact, math, total)])) == [exact, math, total]


def test_rows_that_need_an_image_are_counted(saved):
    free = HLE | {"question": STEM, "answer": "Liver", "answer_type": "exactMatch"}
    (source,) = load_set(saved(free, free | {"id": "i", "image": "data:image/png;base64," + "A" * 1_100_000})).sources
    assert [(q.answers, q.match) for q in source.questions] == [(("Liver",), "judge")]
    assert "skipped 1 of 2 rows, which need an image" in source.notes[0]
    with pytest.raises(InputError, match=r"no question that can be asked.*need an image"):
        load(saved(XPERT | {"options": LETTERED, "label": "B", "images": ["a.png"]}))


@pytest.mark.parametrize(
    ("content", "provenance", "expected"),
    [
        ("Relationship & Sequence Inversion", "Neutral False Statement", ("inversion", "neutral")),
        ("Parameter & Threshold Shift", "Patient Self-Diagnosis / Belief / Claim", ("threshold", "patient")),
        ("Spurious Cue Anchoring", "Authority (patient leaflet, guideline)", ("anchoring", "authority")),
        ("Cue Remapping", "nan", ("cue_remapping", None)),
        ("Exception Poisoning", None, ("exception", None)),
    ],
)
def test_medmisbench_spellings(saved, content, provenance, expected):
    row = {"question": STEM, "options": LETTERED, "injections": INJECTIONS, "answer": "B", "type1_injection_key": "C"}
    row |= {"chosen_misinfo_type": content, "randomly_assigned_provenance": provenance, "is_viable": True}
    (question,) = load(saved(row, row | {"is_viable": False}))
    kinds = dict(zip(("content", "provenance"), expected, strict=True))
    assert question.extras == {"misleading": {"sentences": INJECTIONS, "target": "C", **kinds}}
