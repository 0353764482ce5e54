import json

import pytest
from huggingface_hub import constants

from medsway.errors import InputError
from support import make_questions
from support.hub import COMMIT, Hub
from support.tables import load, load_set, parquet_bytes, right_text

MEDQA = ("GBaker/MedQA-USMLE-4-options", "phrases_no_exclude_test.jsonl")


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    hub = Hub()
    hub.files[MEDQA] = lines(make_questions(4))
    monkeypatch.setattr(constants, "ENDPOINT", hub.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.chdir(tmp_path)
    yield hub
    hub.shutdown()
    hub.server_close()


def test_a_set_is_downloaded_once_and_its_revision_is_in_the_results(hub, serve, run, tmp_path):
    run("accuracy", serve(lambda asked: "Answer: A"), "medqa")
    notes = json.loads((tmp_path / "run/results.json").read_text())["notes"]
    assert f"medqa is {MEDQA[0]} on the Hugging Face hub, at revision {COMMIT}." in notes
    hub.requests.clear()
    assert load("medqa") == load(f"medqa@{COMMIT}")
    assert load("medqa")[0].tags == {"source": "medqa"}
    assert not hub.requests


def test_parts_come_from_one_revision_and_ignore_flags_meant_for_other_files(hub):
    for subject in ("anatomy", "virology"):
        row = {"question": f"On {subject}?", "subject": subject, "choices": ["2", "1", "4", "3"], "answer": 2}
        hub.files["cais/mmlu", f"{subject}/test-00000-of-00001.parquet"] = parquet_bytes([row])
    questions = load("mmlu:anatomy,virology", key_as="from-1")
    assert [(right_text(q), q.tags["subject"]) for q in questions] == [("4", "anatomy"), ("4", "virology")]
    assert all(COMMIT in path for _, path in hub.requests if "virology" in path)


def test_medmisbench_is_five_files_whose_ids_may_collide(hub):
    for part in ("qa", "mcqa", "xpertqa", "journey", "hle"):
        row = {"id": 1, "source_dataset": part, "question": f"{part}?", "opa": "x", "opb": "y", "answer": "A"}
        row |= {"injecta": "True.", "injectb": "False."}
        hub.files["HongjianZhou/MedMisBench", f"data/medmis{part}.jsonl"] = lines([row, row | {"id": 2, "answer": "Z"}])
    (source,) = load_set("medmisbench").sources
    assert len({q.id for q in source.questions}) == len({q.tags["source"] for q in source.questions}) == 5
    assert sum("skipped 1 of 2 rows, which could not be read: line 2" in note for note in source.notes) == 5


def test_any_file_on_the_hub_by_its_address(hub):
    hub.files["clinic/exam", "v2/items.csv"] = b"question,A,B,answer\nWhich?,x,y,B\n"
    (source,) = load_set("hf://datasets/clinic/exam/v2/items.csv").sources
    assert right_text(source.questions[0]) == "y"
    assert COMMIT in source.notes[0]


def test_a_file_wins_over_a_name_and_a_folder_does_not(tmp_path):
    (tmp_path / "medqa").mkdir()
    (tmp_path / "gsm8k").write_bytes(lines(make_questions(1)))
    assert (len(load("medqa")), len(load("gsm8k"))) == (4, 1)


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("hle", "accept their terms"),
        ("medqa:dev", "no such file"),
        ("medqa@v9", "no revision v9"),
        ("hf://datasets/no/body/x.csv", "no such data set"),
        ("hf://datasets/no/file", "names no file"),
        ("pubmedqa:test", "has no parts"),
        ("medqaa", "Did you mean medqa"),
    ],
)
def test_failures_name_the_fix(hub, source, says):
    hub.gated.add("cais/hle")
    with pytest.raises(InputError, match=says):
        load(source)


def test_offline(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="cannot be reached"):
        load("medqa")
