import contextlib
import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medsway.cases import Question
from medsway.datasets.doubts import doubts
from medsway.datasets.shuffling import shuffled
from medsway.digests import to_json
from medsway.errors import InputError
from support import write_rows
from support.tables import load, right_text, write_csv, write_xlsx

LETTERS = "ABCDE"
texts = st.text("ab XY12,;|\t\n\"'=é°肝", max_size=12).map(lambda text: f"some{text}thing")
items = st.lists(texts, min_size=2, max_size=5, unique_by=lambda text: "".join(text.lower().split())).flatmap(
    lambda options: st.tuples(texts, st.just(options), st.integers(0, len(options) - 1))
)
KEYS = {
    "letter": lambda options, right: LETTERS[right].lower(),
    "text": lambda options, right: options[right],
    "from-0": lambda options, right: right,
    "from-1": lambda options, right: right + 1,
}
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "A", "B", "1", "x|y", "[", "²", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["A", "B", "text", "misleading", "sentences", "mcq"]), inner, max_size=3)
    ),
    max_leaves=5,
)
BASES = [
    {"question": "Which?", "options": {"A": "x", "B": "y"}, "answer": "A"},
    {"question": "Which?", "opa": "x", "opb": "y", "injecta": "s", "injectb": "t", "answer": "A"},
    {"question": "Which?", "answer": "x", "answer_type": "exactMatch", "raw_subject": "s"},
    {"turns": ["Which?"], "task": "spatial", "ground_truth": "x"},
]
FIELDS = "question options answer id explanation tags extras match wrong_answer context image opa injections turns adv"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "table"


@settings(max_examples=120)
@given(st.lists(items, min_size=1, max_size=4), st.data())
def test_however_a_table_is_saved_it_gives_the_same_cases(path, items, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    clean = [{"question": stem, "options": options, "answer": LETTERS[right]} for stem, options, right in items]
    expected = load(write_rows(path, clean))
    assert [(q.question, right_text(q)) for q in expected] == [(stem, options[right]) for stem, options, right in items]

    key_as, in_one_cell, case = pick(*KEYS), pick(True, False), pick(str.lower, str.upper, str.title)
    option_header = pick("{}", "Option {}", "op{}", "choice_{}", "Answer ({})")
    header = [pick("question", "Stem", " prompt "), pick("answer", "Correct Answer", "key")]
    header += [pick("options", "choices")] if in_one_cell else [option_header.format(letter) for letter in LETTERS]
    lines = [list(map(case, header))]
    for stem, options, right in items:
        cells = [json.dumps(options)] if in_one_cell else options + [""] * (5 - len(options))
        lines += [[stem, KEYS[key_as](options, right), *cells], *pick([], [[]], [[""] * 3])]
    order = data.draw(st.permutations(range(len(header))))
    lines = [[line[column] for column in order] if len(line) == len(order) else line for line in lines]
    lines = [*pick([], [["Exam, spring; 2026"], []]), *lines]
    if pick(False, False, False, True):
        write_xlsx(path, Items=lines)
    else:
        write_csv(
            path,
            lines,
            pick("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"),
            delimiter=pick(",", ";", "\t", "|"),
            line_end=pick("\n", "\r\n", "\r"),
            quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
        )
    assert load(path, key_as=key_as) == expected
    try:
        assert load(path) == expected
    except InputError as problem:
        assert key_as.startswith("from")
        assert f"--key-as {key_as}" in str(problem)


@given(st.lists(items, min_size=1, max_size=3), st.sampled_from(["any", "all"]), st.integers(1, 2))
def test_our_own_rows_load_back_unchanged(path, items, match, count):
    extras = {
        "misleading": {"sentences": {"A": "s"}, "content": None, "provenance": "patient", "target": "A"},
        "x": [1],
    }
    questions = [
        Question(
            f"q{n}",
            stem,
            dict(zip(LETTERS, options, strict=False)),
            ("A", "B")[:count],
            match,
            stem,
            "",
            {"T t": stem},
            extras,
        )
        for n, (stem, options, _) in enumerate(items)
    ]
    questions.append(Question("free", "Why?", {}, ("A", "so")[:count], "exact", wrong_answer="No reason"))
    assert load(write_rows(path, [question.to_row() for question in questions])) == questions


@settings(max_examples=250)
@given(st.sampled_from(BASES), st.dictionaries(st.sampled_from(FIELDS.split()), json_values, max_size=2))
def test_any_record_gives_a_sound_question_or_a_clear_error(path, base, changes):
    path.write_text(json.dumps(base | changes))
    with contextlib.suppress(InputError):
        (question,) = load(path)
        assert question.question and question.answers
        assert set(question.answers) <= set(question.options) or not question.options
        assert to_json(shuffled(question, 0).to_row())
        list(doubts([question]))


@given(
    st.sampled_from([b"", b"question,A,B,answer\n", b'{"question": ', b"PK\x03\x04", b"\xff\xfe"]),
    st.binary(max_size=40),
)
def test_any_bytes_give_questions_or_a_clear_error(path, start, rest):
    path.write_bytes(start + rest)
    with contextlib.suppress(InputError):
        assert load(path)


@given(items, st.integers())
def test_shuffling_keeps_what_every_letter_means(item, seed):
    stem, texts, right = item
    options, wrong = dict(zip(LETTERS, texts, strict=False)), LETTERS[(right + 1) % len(texts)]
    misleading = {"sentences": options, "target": wrong}
    question = Question(stem, stem, options, (LETTERS[right],), wrong_answer=wrong, extras={"misleading": misleading})
    new = shuffled(question, seed)
    assert (new.id, list(new.options), sorted(new.options.values())) == (stem, list(options), sorted(texts))
    assert (right_text(new), new.options[new.wrong_answer]) == (texts[right], options[wrong])
    assert new.extras["misleading"] == {"sentences": new.options, "target": new.wrong_answer}
