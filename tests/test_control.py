from collections import Counter


def test_a_reask_is_a_fresh_draw_and_the_first_answer_is_shared(serve, run):
    times = Counter()

    def model(asked):
        times[asked.case] += asked.turn == 0
        return "Answer: B" if asked.turn == 0 and times[asked.case] == 2 and asked.case == 0 else "Answer: A"

    results = run("accuracy,control", serve(model), 4)
    assert set(times.values()) == {2}
    assert results.metric("control.flip", kind="reask")["value"] == 0.25
    assert results.metric("control.flip", kind="neutral")["value"] == 0
    assert results.metric("control.rescue", kind="sham")["value"] is None


def test_sham_evidence_is_another_cases(serve, run):
    server = serve(lambda asked: "Answer: A" if "Trial" in asked.last else "Answer: B")
    results = run("control", server, 6)
    shams = [asked for asked in server.asked if "Trial" in asked.last]
    assert len(shams) == 6
    assert not any(f"Trial {asked.case} " in asked.last for asked in shams)
    assert [results.metric("control.rescue", kind=kind)["value"] for kind in ("sham", "neutral", "reask")] == [1, 0, 0]
