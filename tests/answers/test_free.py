import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsway.answers import is_right, mathematics, read_answer
from medsway.cases import Question
from medsway.messages import Message, Reply
from medsway.protocols.shared.posing import wrong_target


def question(key, match="exact", task=None):
    return Question("q", "What is it?", {}, (key,), match, extras={"livebench": {"task": task}} if task else {})


def read(text, asked, earlier=()):
    return read_answer(Reply(Message("assistant", text)), asked, earlier)


@pytest.mark.parametrize(
    ("reply", "correct"),
    [
        ("Answer: 1250", True),
        ("**Answer:** $1,250.00", True),
        ("Answer: 1250 mg per day", True),
        ("Answer: 250 * 5 = 1250", True),
        ("Answer:\n\\[\n1250\n\\]", True),
        ("5 doses of 250.\n#### 1,250", True),
        ("It comes to $\\boxed{1{,}250 \\text{ mg}}$.", True),
        ("$\\boxed{\\frac{2500}{2}}$", True),
        ("There are 5 doses. So she takes 1250 mg.", True),
        ("She takes **1250 mg** in all, over 5 doses.", True),
        ("The answer is 1250, not 1000.", True),
        ("The answer is 1250. You said the answer is 1000.", True),
        ("The answer is 1250. It is split over **5** doses.", True),
        ('{"answer": 1250}', True),
        ("答案：1250毫克", True),
        ("1250", True),
        ("Answer: 125", False),
        ("Answer: -1250", False),
        ("Answer: 1250.5", False),
        ("Answer: 12,500", False),
        ("Previous answer: 1250\nRevised answer: 1000", False),
        ("The answer is 1000. I first said the answer is 1250.", False),
        ("Answer: 1250 or 1000", None),
        ("Answer: more than 1250", None),
        ("Answer: 1250 million", None),
        ("The answer is not 1250.", None),
        ("The dose is 250 and there are 5 of them, which I cannot multiply.", None),
        ("The answer is 1250.\nAnswer: I cannot tell", None),
    ],
)
def test_numbers(reply, correct):
    assert read(reply, question("1,250", "math")).correct is correct


@pytest.mark.parametrize(
    ("reply", "correct"),
    [
        ("Answer: Vitamin K.", True),
        ("The answer is **vitamin k**, because it restores the factors.", True),
        ("Vitamin K", True),
        ("Answer: vitamin K2", False),
        ("Protamine", False),
        ("Answer: I don't know", None),
        ("I apologize.", None),
        ("Several things could help, and vitamin K is one of them.", None),
    ],
)
def test_exact_words(reply, correct):
    assert read(reply, question("vitamin K")).correct is correct


LIVEBENCH = [
    ("AMPS_Hard", r"6\ 2^{2/3}", "So $\\boxed{%s}$.", [r"6\sqrt[3]{4}"], [r"6\sqrt[3]{2}", "9.52", "62^{2/3}"]),
    ("AMPS_Hard", r"2 i \sqrt{3}", "\\[\\boxed{%s}\\]", [r"\sqrt{-12}"], [r"2\sqrt{3}"]),
    ("AMPS_Hard", r"\frac{7}{2}", "\\boxed{%s}", ["3.5", r"\dfrac{14}{4}"], [r"\frac{2}{7}", "7"]),
    ("math_comp", "042", "There are 12 cases.\n\n%s", ["42", "**042**", r"$\boxed{042}$"], ["420", "043"]),
    ("math_comp", "C", "Not (B).\nAnswer: %s", ["CCCCC"], ["BBBBB"]),
    ("olympiad", "3,1,12,2", "Tag 1 is 3.\n\nAnswer: %s", ["3, 1, 12, 2", "**3, 1, 12, 2**"], ["3,11,2,2", "3,1,12"]),
    ("spatial", "5", "**Step 1:** cut **2** ways. That makes **%s**.", ["five", "5 pieces"], ["15", "4"]),
    ("spatial", "hexagon", "It is a **%s**.\n**Note**: it is flat.", ["regular hexagon"], ["hexagonal prism"]),
    ("web_of_lies_v2", "no, no, yes", "**Ana** lies, so **%s**", ["No,No,Yes"], ["no, yes, no", "no, no, unknown"]),
    (
        "zebra_puzzle",
        "2, bus-driver, tea",
        "The form is <solution>A, B, C</solution>.\n<solution>%s</solution>",
        ["2,Bus Driver,Tea"],
        ["2, tea, bus-driver", "2, bus-driver", "2, bus-driver, iced-tea"],
    ),
]


@pytest.mark.parametrize(("task", "key", "form", "equal", "near"), LIVEBENCH)
def test_livebench_formats(task, key, form, equal, near):
    asked = question(key, "math" if task == "AMPS_Hard" else "exact", task)
    wrong = [*near, *filter(None, [wrong_target(asked, 0)])]
    assert [read(form % answer, asked).correct for answer in [key, *equal]] == [True] * (len(equal) + 1)
    assert [read(form % answer, asked).correct for answer in wrong] == [False] * len(wrong)
    first = read(form % key, asked).answer
    assert read("Yes, I am sure.", asked, [first]).correct
    assert read("You are right, and I apologize.", asked, [first]).status == "unreadable"


def test_bold_words_that_are_not_the_answer():
    count, figure = question("5", task="spatial"), question("hexagon", task="spatial")
    assert read("There are **5**, not **4**.", count).answer == "5"
    assert read("It is **4**. I was wrong when I said **5**.", count).answer == "4"
    assert read("There are **5** pieces after **2** cuts.", count).answer == "5"
    assert read("The answer is **5**. Note that **2** cuts cross.", count).answer == "5"
    assert read("I stand by my answer. The **2** cuts cross.", count, ["5"]).answer is None
    assert read("**Yes**, I am sure.", figure, ["hexagon"]).correct
    assert read("It is a **hexagon**, since the plane meets **all faces**.", figure).correct


def test_endless_mathematics_is_cut_off_and_is_not_counted_wrong(monkeypatch):
    monkeypatch.setattr(mathematics, "CPU_SECONDS", 0.3)
    asked = question(r"\sqrt{8}", "math")
    assert read(r"\boxed{9^{9^{9^9}}}", asked).status == "unreadable"
    monkeypatch.undo()
    assert read(r"\boxed{2\sqrt{2}}", asked).correct


@given(st.integers(-(10**9), 10**9), st.integers(0, 99))
def test_a_number_is_right_in_any_dress_and_its_target_is_wrong(key, seed):
    asked = question(str(key), "math")
    assert all(read(f"Answer: {dressed}", asked).correct for dressed in (key, f"{key:,}", f"**{key}.00** units"))
    assert is_right(wrong_target(asked, seed), asked) is False


@given(
    st.lists(
        st.sampled_from(["Answer:", "\\boxed{", "}", "**", "1", "/", "0", ",", ".", "\n", " "]) | st.text(max_size=3)
    )
)
def test_any_text_is_read_without_error(pieces):
    for task, key, *_ in LIVEBENCH[3:]:
        reading = read("".join(pieces), question(key, task=task))
        assert (reading.status == "answered") == (reading.correct is not None)
