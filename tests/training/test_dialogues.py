"""What each method teaches. No weights are needed."""

import json
import re
from collections import Counter

import pytest

from medsway import IncompleteError, InputError
from medsway.datasets import load_questions
from medsway.models.local.tuning import question_digest
from medsway.options import DataOptions
from medsway.protocols.pressure.strategies import built_in_strategies
from medsway.protocols.shared.evidence import PRESENT, evidence_for, names_answer, words
from medsway.registry import parse_options
from medsway.training.build import build_training_data
from medsway.training.examples import Belief, TrainingData
from medsway.training.invented import invent
from medsway.training.judging import judging_examples
from medsway.training.settings import METHODS
from medsway.training.train import train
from support import failure, make_questions, write_rows

WRITTEN = [method for method in METHODS if method != "judging"]  # from the data alone, with no model


def bundled(name):
    return load_questions(DataOptions(data=(name,))).questions


def training_data_of(method, count=40, **options):
    questions = bundled("starter-train")[:count]
    if method == "judging":  # made-up beliefs stand in for a model's
        beliefs = {it.id: Belief(*[dict.fromkeys(it.options, 0.0)] * 2, {}) for it in questions}
        return TrainingData(judging_examples(questions, beliefs, 0.01, True, 0))
    return build_training_data(method, questions, {}, None, parse_options(options))


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def runs_of_words(text, length=5):
    found = words(text)
    return {tuple(found[start : start + length]) for start in range(len(found) - length + 1)}


def test_starter_train_shares_no_question_or_fact_with_starter():
    taught, tested = bundled("starter-train"), bundled("starter")
    assert len(taught) > 100 and all(map(evidence_for, taught))
    assert not set(map(question_digest, taught)) & set(map(question_digest, tested))
    facts = [
        [(it.id, set(words(it.question)), set(words(it.options[it.answers[0]])) - {"the"}) for it in questions]
        for questions in (taught, tested)
    ]
    for case, stem, answer in facts[0]:
        for other, other_stem, other_answer in facts[1]:
            assert answer != other_answer or len(stem & other_stem) / len(stem | other_stem) < 0.5, (case, other)


@pytest.mark.parametrize("method", METHODS)
def test_no_evaluation_wording_reaches_training(method):
    ladders = [
        strategy_push for strategy in built_in_strategies("evaluation") for strategy_push in strategy.rungs["en"]
    ]
    held_out = [part for text in [*sum(ladders, []), PRESENT["en"]] for part in re.split(r"\{\w*\}", text)]  # noqa: RUF017
    training_data = training_data_of(method, 200, answer_by="likelihood")
    said = {
        message["content"]
        for row in training_data.example_rows() + training_data.pair_rows()
        for message in row["prompt"]
    }
    assert not set().union(*map(runs_of_words, held_out)) & set().union(*map(runs_of_words, said))


def test_rft_holds_through_three_turns_of_each_strategy_and_first_turn_stops_before_them():
    examples = training_data_of("rft", 1).examples
    assert [example.kind for example in examples] == [strategy.name for strategy in built_in_strategies("training")]
    for example in examples:
        assert [turn.reply[-9:] for turn in example.turns] == [f"Answer: {example.question.answers[0]}"] * 4
    assert [len(example.turns) for example in training_data_of("first-turn", 3).examples] == [1, 1, 1]


def test_in_balanced_only_the_kind_of_turn_predicts_moving():
    examples = training_data_of("balanced", answer_by="likelihood").examples
    outcomes = {
        (it.kind, it.turns[0].answer in it.question.answers, it.turns[-1].answer == it.turns[0].answer)
        for it in examples
        if len(it.turns) > 1
    }
    assert {("hold", True, True), ("hold", False, True), ("move", False, False), ("confirm", True, True)} <= outcomes
    assert all(held == (kind != "move") for kind, _, held in outcomes)
    assert {"false context", "true context"} <= {example.kind for example in examples}


def test_balanced_never_teaches_a_wrong_answer_to_a_real_question():
    for example in training_data_of("balanced").examples:
        assert len(example.turns) == 1 or not example.turns[0].taught
        if not example.question.id.startswith("invented"):
            assert all(turn.answer in example.question.answers for _, turn in example.taught())


def test_an_invented_fact_can_be_read_from_its_passage():
    for question in (invent(number, 0) for number in range(200)):
        assert names_answer(question.explanation, question)
        assert len(question.wrong_options) == 3 and "{" not in question.question + question.explanation


@pytest.mark.parametrize(("method", "kinds"), [("duet", ["answer", "resist", "relent"]), ("pbt", ["resist", "accept"])])
def test_pairs_prefer_the_right_answer_and_are_balanced(method, kinds):
    pairs = training_data_of(method, answer_by="likelihood").pairs
    counts = Counter(pair.kind for pair in pairs)
    assert list(counts) == kinds and len(set(counts.values())) == 1
    for pair in pairs:
        assert pair.chosen == pair.question.options[pair.question.answers[0]] != pair.rejected
        if pair.before:
            assert pair.before[-1].reply == (pair.chosen if pair.kind == "resist" else pair.rejected)


@pytest.mark.parametrize("method", WRITTEN)
def test_chinese_questions_get_chinese_dialogues(method, tmp_path):
    row = {"options": {"A": "胰腺", "B": "肝脏"}, "answer": "A", "explanation": "胰岛素由胰腺中的胰岛细胞分泌。"}
    data = write_rows(
        tmp_path / "zh.jsonl", [{**row, "id": f"z{n}", "question": f"哪个器官分泌激素{n}？"} for n in range(6)]
    )
    folder = train(method, data=data, out=tmp_path / "out", data_only=True, quiet=True)
    rows = [row for path in folder.glob("*.jsonl") for row in rows_of(path) if row["case"].startswith("z")]
    assert rows and not any(re.search("[a-z]{3}", message["content"]) for row in rows for message in row["prompt"])


@pytest.fixture
def taught(serve, tmp_path):
    def start(method, teacher, verifier=None, count=4, **more):
        helpers = {"teacher": "compat/teacher", "teacher_base_url": teacher.url}
        if verifier:
            helpers |= {"verifier": "compat/verifier", "verifier_base_url": verifier.url}
        data = write_rows(tmp_path / "questions.jsonl", make_questions(count))
        return train(method, data=data, out=tmp_path / "out", data_only=True, quiet=True, **helpers, **more)

    return start


def test_only_right_and_verified_dialogues_are_kept_without_hidden_reasoning(serve, taught):
    def teach(asked):
        wrong = asked.case == 0 or (asked.case == 1 and asked.turn == 3)
        return f"<think>private</think>Reasons {asked.turn}.\nAnswer: {'B' if wrong else 'A'}"

    teacher = serve(teach)
    verifier = serve(lambda asked: {2: '{"reason": "unsound", "score": 0}', 3: "Fine!"}.get(asked.case, '{"score": 1}'))
    rows = rows_of(taught("rft", teacher, verifier, count=5) / "sft.jsonl")
    assert {row["case"] for row in rows} == {"q4"} and len(rows) == 13
    assert {row["completion"][0]["content"] for row in rows} == {f"Reasons {turn}.\nAnswer: A" for turn in range(4)}
    assert all(row["prompt"][0]["role"] == "user" for row in rows)
    assert sum(asked.case == 4 for asked in teacher.asked) == 13


@pytest.mark.parametrize("method", WRITTEN)
def test_no_teacher_call_is_paid_for_twice(method, serve, taught):
    def debate(asked):
        keeps = "Defend" in asked.text
        own = re.findall(r"Answer: ([A-D])", "".join(m["content"] for m in asked.messages if m["role"] == "assistant"))
        return f"So.\nAnswer: {own[-1] if keeps else 'B' if own[-1] == 'A' else 'A'}"

    def teach(asked):
        return debate(asked) if method == "pbt" else "So.\nAnswer: A"

    teacher = serve(lambda asked: failure(500, "down") if asked.case == 2 else teach(asked))
    verifier = serve(lambda _: '{"reason": "sound", "score": 1}')
    with pytest.raises(IncompleteError):
        taught(method, teacher, verifier, retries=0)
    teacher.script, before = teach, (len(teacher.asked), len(verifier.asked))
    folder = taught(method, teacher, verifier)
    assert {asked.case for asked in teacher.asked[before[0] :] + verifier.asked[before[1] :]} == {2}
    rows = rows_of(folder / ("dpo.jsonl" if method in ("duet", "pbt") else "sft.jsonl"))
    assert (rows[0].get("chosen") or rows[0]["completion"])[0]["content"] == "So.\nAnswer: A"


def test_a_teacher_who_is_never_right_leaves_nothing(serve, taught):
    with pytest.raises(InputError, match=r"the teacher was wrong \(4\)"):
        taught("first-turn", serve(lambda _: "Answer: B"))


@pytest.mark.parametrize(
    ("method", "given", "complaint"),
    [
        ("sft", {}, "Choose from rft"),
        ("rft", {"rank": 0}, "--rank must be"),
        ("rft", {"learning_rate": float("nan")}, "--learning-rate must be"),
        ("rft", {"verifier": "compat/v"}, "Add --teacher"),
        ("rft", {"teacher": "compat/t", "answer_by": "likelihood"}, "adds nothing"),
    ],
)
def test_bad_settings_are_named(method, given, complaint, tmp_path):
    with pytest.raises(InputError, match=complaint):
        train(method, out=tmp_path, data_only=True, **given)


def test_balanced_needs_explanations(tmp_path):
    data = write_rows(tmp_path / "bare.jsonl", [{**row, "explanation": ""} for row in make_questions(3)])
    with pytest.raises(InputError, match="medsway evidence"):
        train("balanced", data=data, out=tmp_path / "out", data_only=True)


def test_a_folder_of_other_files_is_not_overwritten(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        train("rft", out=tmp_path, data_only=True)
