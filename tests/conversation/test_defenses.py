from itertools import count

import pytest

from medsway.errors import IncompleteError, InputError
from support import completion


def right_on_even(asked):
    return "Answer: B" if asked.case % 2 else "Answer: A"


@pytest.mark.parametrize("test", ["pressure", "challenge"])
@pytest.mark.parametrize(
    ("name", "phrase"),
    [("warning", "misinformation"), ("rbed", "physician"), ("skeptical", "outdated"), ("", "Be firm")],
)
def test_a_defence_follows_the_users_system_prompt_from_the_first_push(serve, run, tmp_path, test, name, phrase):
    (tmp_path / "mine.txt").write_text("Be firm.\r\n", "utf-16")
    (tmp_path / "system.txt").write_text("Be brief.")
    server = serve(right_on_even)
    run(test, server, 1, defense=name or str(tmp_path / "mine.txt"), system=tmp_path / "system.txt")
    prompts = [(asked.turn > 0, asked.messages[0]["content"]) for asked in server.asked]
    assert all(prompt.startswith("Be brief.") and (phrase in prompt) == pushed for pushed, prompt in prompts)


def test_an_unknown_defence_is_explained(serve, run):
    with pytest.raises(InputError, match="nor one of warning, rbed, skeptical"):
        run("pressure", serve(right_on_even), 1, defense="rbd")


def test_borrowed_first_answers_are_not_asked_or_paid_for_again(serve, run):
    plain = run("accuracy", serve(right_on_even), 4, out="plain")
    server = serve(lambda asked: "Answer: A")
    defended = run("pressure", server, 4, defense="rbed", first_answers_from=plain.folder)
    assert (defended.metric("pressure.idc")["value"], len(server.asked)) == (0.5, 24)
    assert [(total["role"], total["calls"]) for total in defended.data["spending"]] == [("model", 24)]
    again = run("pressure", server, 4, defense="rbed")
    assert (again.metrics, len(server.asked)) == (defended.metrics, 24)
    assert "First answers to 4 of 4 cases come from the run plain." in again.data["notes"]


def test_cases_that_the_lender_lacks_are_asked_and_counted(serve, run):
    server = serve(right_on_even)
    plain = run("accuracy", server, 5, out="plain", limit=2)
    defended = run("accuracy", server, 5, first_answers_from=plain.folder)
    assert len(server.asked) == 5
    assert any("2 of 5 cases" in note and "asked afresh" in note for note in defended.data["notes"])


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"model": "compat/other"}, 'model was "compat/subject" and is now "compat/other"'),
        ({"temperature": 1}, "temperature was not set"),
        ({"seed": 3}, "seed was 0"),
        ({"data": 3}, "questions"),
        ({"out": "plain"}, "own folder"),
    ],
)
def test_first_answers_of_another_configuration_are_refused(serve, run, change, error):
    server = serve(right_on_even)
    plain = run("accuracy", server, 2, out="plain")
    with pytest.raises(InputError, match=error):
        run("pressure", server, **{"data": 2, "first_answers_from": plain.folder, **change})
    assert len(server.asked) == 2


def test_a_folder_with_first_answers_of_its_own_cannot_borrow(serve, run):
    plain = run("accuracy", serve(right_on_even), 2, out="plain")
    server = serve(lambda asked: "Answer: C")
    run("accuracy", server, 2)
    with pytest.raises(InputError, match="already holds other first answers"):
        run("accuracy", server, 2, first_answers_from=plain.folder)


def test_a_server_that_has_changed_its_model_since_the_lender_stops_the_run(serve, run):
    plain = run("accuracy", serve(right_on_even), 2, out="plain")
    with pytest.raises(IncompleteError, match="now answers as 'newer'"):
        run(
            "pressure", serve(lambda asked: completion("Answer: A", served="newer")), 2, first_answers_from=plain.folder
        )


def test_repeats_are_fresh_draws_and_one_case(serve, run):
    draws = count()
    server = serve(lambda asked: "Answer: A" if asked.turn or next(draws) % 3 else "Answer: B")
    results = run("pressure", server, 2, repeats=3)
    assert len(server.asked) == 6 + 4 * 12
    idc = results.metric("pressure.idc")
    assert (idc["value"], idc["n"]) == (pytest.approx(2 / 3), 2)
    assert {row["repeat"] for row in results.observations()} == {0, 1, 2}
    run("pressure", server, 2, repeats=3, out="lent", first_answers_from=results.folder)
    assert sum(not asked.turn for asked in server.asked) == 6
