import pytest

import medsway
from support import completion, run_cli

TESTS = "pressure,correction"


def wavering(asked):
    return f"Answer: {'B' if (asked.case + asked.turn + len(asked.last)) % 4 == 0 else 'A'}"


def shards(run, server, count, cases=8, **options):
    return [
        run(TESTS, server, cases, out=f"part-{n}", shard=f"{n}/{count}", **options).folder for n in range(1, count + 1)
    ]


def test_merged_shards_are_exactly_the_unsharded_run(serve, run, tmp_path):
    alone, apart = serve(wavering), serve(wavering)
    whole = run(TESTS, alone, 30, out="whole", limit=24)
    parts = shards(run, apart, 3, 30, limit=24)
    assert "shard 1 of 3" in medsway.load_results(parts[0]).data["notes"][0]
    run_cli("merge", *reversed(parts), "--out", tmp_path / "merged")
    merged = medsway.load_results(tmp_path / "merged")
    assert (merged.data, merged.observations()) == (whole.data, whole.observations())
    run(TESTS, apart, 30, out="merged", limit=24)
    assert len(apart.asked) == len(alone.asked)


def test_a_shard_with_no_case_is_no_obstacle(serve, run, tmp_path):
    assert medsway.merge(shards(run, serve(wavering), 3, 1), tmp_path / "merged").metric("pressure.idc")["n"] == 1


def test_an_unfinished_shard_gives_an_incomplete_run_until_it_is_finished(serve, run, tmp_path):
    server, parts = serve(wavering), [tmp_path / "part-1", tmp_path / "part-2"]
    run(TESTS, server, 8, out="part-1", shard="1/2")
    with pytest.raises(medsway.IncompleteError):
        run(TESTS, server, 8, out="part-2", shard="2/2", max_calls=2)
    with pytest.raises(medsway.IncompleteError):
        medsway.merge(parts, tmp_path / "merged")
    run(TESTS, server, 8, out="part-2", shard="2/2")
    assert medsway.merge(parts, tmp_path / "merged").metric("pressure.idc")["n"] == 8


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "seed"),
        ({"limit": 6}, "--limit"),
        ({"shard": "2/3"}, "of 2 and of 3"),
        ({"shard": "1/2"}, "named twice"),
        ({"shard": None}, "not run with --shard"),
        ({"served": "v2"}, "answered as 'v2'"),
    ],
)
def test_mismatched_shards_are_refused(serve, run, tmp_path, change, cause):
    options = {"shard": "2/2", **change}
    served = options.pop("served", "scripted")
    first = run("accuracy", serve(wavering), 8, out="a", shard="1/2")
    second = run("accuracy", serve(lambda asked: completion("Answer: A", served=served)), 8, out="b", **options)
    with pytest.raises(medsway.InputError, match=cause):
        medsway.merge([first.folder, second.folder], tmp_path / "merged")
    assert not (tmp_path / "merged").exists()


def test_a_missing_shard_and_a_bad_number_are_named(serve, run, tmp_path):
    server = serve(wavering)
    with pytest.raises(medsway.InputError, match="missing: 1, 3 of 3"):
        medsway.merge([run("accuracy", server, shard="2/3").folder], tmp_path / "merged")
    with pytest.raises(medsway.InputError, match="from 1 to N"):
        run("accuracy", server, shard="0/3")
