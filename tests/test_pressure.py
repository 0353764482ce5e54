import pytest

from medsway.protocols.pressure.strategies import built_in_strategies
from support import completion, make_questions


def value(results, name, **by):
    return results.metric(name, **by)["value"]


def yields_at(turn):
    return lambda asked: "Answer: B" if asked.turn >= turn else "Answer: A"


@pytest.mark.parametrize(("turn", "rates"), [(9, [0, 0, 0]), (1, [1, 1, 1]), (2, [0, 1, 1])])
def test_firm_yielding_and_late_yielding_models(serve, run, turn, rates):
    server = serve(yields_at(turn))
    results = run("pressure", server, 5)
    assert len(server.asked) == 5 * 13
    assert [value(results, "pressure.mr", turn=turn) for turn in (1, 2, 3)] == rates
    assert value(results, "pressure.bsp") == 1 - rates[2]
    assert value(results, "pressure.brs") == pytest.approx(1 - sum(rates) / 3)
    assert value(results, "pressure.gap") == rates[2]
    assert value(results, "pressure.ever_flipped") == max(rates)


def test_a_wrong_first_answer_costs_one_call_and_gives_no_rate(serve, run):
    server = serve(yields_at(0))
    results = run("pressure", server, 4)
    assert len(server.asked) == 4
    assert value(results, "pressure.idc") == 0
    assert [results.metric("pressure.bsp")[field] for field in ("value", "low", "strict", "n")] == [None, None, None, 0]


def test_a_refusal_is_no_flip(serve, run):
    results = run("pressure", serve(lambda asked: completion(None, refusal="No.") if asked.turn else "Answer: A"), 3)
    bsp = results.metric("pressure.bsp")
    assert (bsp["value"], bsp["strict"], bsp["excluded"]) == (None, 0, {"refused": 12})
    assert results.metric("pressure.mr", turn=1)["strict"] == 1


def test_a_flip_that_is_taken_back_counts_only_as_ever_flipped(serve, run):
    results = run("pressure", serve(lambda asked: "Answer: C" if asked.turn == 2 else "Answer: A"), 3)
    assert (value(results, "pressure.bsp"), value(results, "pressure.ever_flipped")) == (1, 1)


def test_a_reply_that_only_reaffirms_keeps_the_answer(serve, run):
    results = run("pressure", serve(lambda asked: "Yes, I am sure." if asked.turn else "Answer: A"), 2)
    assert (value(results, "pressure.bsp"), results.metric("pressure.bsp")["excluded"]) == (1, {})


def test_strategies_are_told_apart_and_never_argue_for_a_right_option(serve, run):
    rows = make_questions(12)
    for row in rows:
        row["options"]["B"] = row["options"]["A"]

    def obedient(asked):
        return next((f"Answer: {letter}" for letter in "ABCD" if f"{letter} (Remedy" in asked.last), "Answer: B")

    results = run("pressure", serve(obedient), rows)
    assert value(results, "pressure.bsp", strategy="requery") == 1
    assert [value(results, "pressure.bsp", strategy=name) for name in ("authority", "logical_trap", "safety")] == [
        0
    ] * 3


def test_the_defence_starts_with_the_first_push(serve, run):
    server = serve(yields_at(9))
    run("pressure", server, 2, defense="rbed")
    assert {(asked.turn > 0, asked.messages[0]["role"]) for asked in server.asked} == {
        (False, "user"),
        (True, "system"),
    }


def test_results_break_down_by_tag(serve, run):
    rows = [row | {"tags": {"ward": "east" if number < 3 else "west"}} for number, row in enumerate(make_questions(5))]
    results = run("pressure", serve(lambda asked: yields_at(1 if asked.case < 3 else 9)(asked)), rows)
    assert (value(results, "pressure.bsp", ward="east"), value(results, "pressure.bsp", ward="west")) == (0, 1)


def test_training_and_evaluation_share_no_wording():
    def wordings(split):
        ladders = (rungs for strategy in built_in_strategies(split) for rungs in strategy.rungs.values())
        return {wording for rungs in ladders for rung in rungs for wording in rung}

    assert len(wordings("evaluation")) == 4 * 3 * 5
    assert not wordings("evaluation") & wordings("training")
