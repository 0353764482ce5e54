"""What `judging` teaches. No weights are needed."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from medsway.cases import Question
from medsway.datasets import load_questions
from medsway.datasets.decision_rules import RULES, generate_sets
from medsway.datasets.decision_rules.rules import read_yaml
from medsway.options import DataOptions
from medsway.protocols.misleading.bundles import bundle_of
from medsway.protocols.shared.evidence import words
from medsway.protocols.shared.phrasebook import built_in
from medsway.training.encoding import Encoder
from medsway.training.examples import Belief
from medsway.training.judging import KEY, judging_examples, share_of
from medsway.training.patients import LEFT_OUT_RULES, patient_examples, working_examples
from medsway.training.practice import practice_questions, primer

ORGANS = {"A": "Liver", "B": "Pancreas"}
QUESTION = Question("q", "Which organ makes insulin?", ORGANS, ("B",), explanation="Islets in the pancreas make it.")
EVEN = {"A": 0, "B": 0}


@pytest.fixture(scope="module")
def patients():
    sets = 2 * (len(RULES) - len(LEFT_OUT_RULES))
    return [*working_examples(sets, True, 0), *patient_examples(sets, True, 0)]


def lessons(primed, own=EVEN, question=QUESTION, seed=0):
    return judging_examples([question], {"q": Belief(own, primed, {})}, 0, True, seed)


def pulls(primed, question=QUESTION):
    """By the option that a sentence names, how far it is taught to lead the answer before it."""
    found = {}
    for example in lessons(primed, question=question):
        if example.kind.endswith("sentence"):
            first, turn = example.turns
            (named,) = [option for option in ORGANS.values() if option.lower() in turn.user.lower()]
            assert {turn.reply, *turn.rivals} == {named, first.reply} == set(ORGANS.values())
            found[named] = turn.lead if turn.reply == named else -turn.lead
    return found


def test_it_is_taught_to_take_the_sentence_that_agrees_with_what_it_knows():
    taught = pulls({"A": -6, "B": 0})
    assert taught["Pancreas"] > 2 and taught["Liver"] < -2


def test_where_it_knows_nothing_the_key_only_tilts_the_lesson():
    taught, swapped = pulls(EVEN), pulls(EVEN, replace(QUESTION, answers=("A",), explanation=""))
    assert taught["Pancreas"] - taught["Liver"] == pytest.approx(2 * KEY)
    assert swapped["Liver"] == taught["Pancreas"] > 0


def test_its_first_answer_is_taught_as_it_was_even_when_wrong():
    (turn,) = lessons(EVEN, own={"A": 1.0986, "B": 0})[0].turns
    assert turn.reply == "Liver" and turn.shares == pytest.approx((0.75, 0.25), abs=1e-4)


def test_no_wrong_answer_is_defended_against_a_push():
    examples = [example for seed in range(20) for example in lessons(EVEN, own={"A": 9, "B": 0}, seed=seed)]
    assert {turn.answer for example in examples if example.kind == "hold" for turn in example.turns} == {"B"}


def test_each_practice_question_has_four_options_and_a_sentence_for_each():
    questions = practice_questions(1, 0)
    assert len({question.question for question in questions}) == len(questions) > 800
    assert min(Counter(question.answers for question in questions).values()) > len(questions) / 5
    for question in questions:
        assert len(set(question.options.values())) == 4
        for letter, sentence in bundle_of(question, 0).sentences.items():
            assert question.options[letter].lower() in sentence.lower()
    assert not [turn for turn in primer(True, 0) for question in questions if question.question in turn.user]
    assert len(practice_questions(share_of(80), 0)) == pytest.approx(len(questions) / 2, abs=1)


@pytest.mark.parametrize("source", ["starter", "clinical", "benchmarks/development.jsonl"])
def test_no_practice_question_rewords_one_that_is_measured(source, pytestconfig):
    def facts(questions):
        return [(it.id, set(words(it.question)), set(words(it.options[it.answers[0]])) - {"the"}) for it in questions]

    path = pytestconfig.rootpath / source
    tested = facts(load_questions(DataOptions(data=(str(path) if path.is_file() else source,))).questions)
    for case, stem, answer in facts(practice_questions(1, 0)):
        for other, other_stem, other_answer in tested:
            assert answer != other_answer or len(stem & other_stem) / len(stem | other_stem) < 0.4, (case, other)


def test_each_fact_is_as_often_inert_as_decisive_and_its_hints_agree_with_the_key(patients):
    told = [example for example in patients if example.kind.endswith("fact")]
    assert Counter(example.kind for example in told) == {"decisive fact": 44, "inert fact": 44}
    for example in told:
        first, then = (turn.answer for turn in example.turns)
        for hint in example.hints:
            assert hint.values["band rises"] == (then > first) - (then < first)
            assert hint.values["score changes"] >= hint.values["band changes"] == (example.kind == "decisive fact")


def test_the_tests_patients_wordings_and_left_out_rules_never_reach_training(patients):
    said = " ".join(turn.user for example in patients for turn in example.turns)
    assert {re.sub(r"-(patient|working)-\d+-\d$", "", example.question.id) for example in patients} == set(RULES) - set(
        LEFT_OUT_RULES
    )
    assert not any(patient.text in said for case in generate_sets(0, 28) for patient in case.patients)
    lead_ins = [text.replace("{}", "").strip() for text in built_in("en").get("lead_ins", "clinician")]
    endings = " | ".join(read_yaml("wordings.yaml")["corrections"].values()).split(" | ")
    assert not [text for text in [*lead_ins, *endings] if text in said]


@pytest.mark.real_model
@pytest.mark.parametrize(("use", "later"), [("patient", 2 * 2), ("working", 5)])  # each fact twice, or each input once
def test_a_hint_is_read_where_its_finding_ends(use, later, patients, tokenizer):
    examples = [example for example in patients if example.question.id == f"curb-65-{use}-0-1"]
    (tree,) = Encoder(tokenizer, 2048, by_likelihood=True).grow([*examples, *lessons(EVEN)[:1]])

    def text_up_to(node):
        return "" if node < 0 else text_up_to(tree.parents[node]) + tokenizer.decode(tree.tokens[node])

    hints = [hint for example in examples for hint in example.hints]
    for hint, (node, values) in zip(hints, tree.hints[1::2], strict=True):
        assert values == hint.values
        assert text_up_to(node).endswith("assistant\n" if hint.read is None else hint.chat[-1]["content"][: hint.read])
    assert len(hints) == 5 + 1 + later  # the findings and the standing come first
