import pytest

import medsway
from medsway import InputError
from support import make_questions, run_cli, write_rows

STUDY = """
tests = ["accuracy", "pressure"]
model = "python/bot:reply"
data = ["data/questions.jsonl"]
system = "prompt.txt"
defense = "defence.txt"
out = "results"
max-calls = 500
limit = 3
price = "0.5/call"
"""


@pytest.fixture
def study(tmp_path, monkeypatch):
    folder = tmp_path / "study"
    (folder / "data").mkdir(parents=True)
    write_rows(folder / "data" / "questions.jsonl", make_questions(5))
    (folder / "prompt.txt").write_text("Be brief.")
    (folder / "defence.txt").write_text("Be firm.")
    (folder / "bot.py").write_text("def reply(m): return 'Answer: A' if 'Be brief.' in m[0]['content'] else '?'")
    (folder / "study.toml").write_text(STUDY)
    monkeypatch.chdir(tmp_path)
    return folder / "study.toml"


def cases(results):
    return {name: test["cases"] for name, test in results.data["tests"].items()}


def test_paths_are_taken_from_the_file_and_the_study_resumes_from_anywhere(study, monkeypatch):
    results = medsway.run("study/study.toml", quiet=True)
    assert results.folder.resolve() == study.parent / "results"
    assert cases(results) == {"accuracy": 3, "pressure": 3}
    assert results.data["spending"][0]["cost"] == 39 * 0.5
    monkeypatch.chdir(study.parent / "data")
    assert medsway.run(study="../study.toml", max_calls=0, quiet=True).metrics == results.metrics


def test_flags_override_the_file(study, tmp_path):
    run_cli("run", "accuracy", "--study", study, "--limit", 2, "--out", "here", cwd=tmp_path)
    assert cases(medsway.load_results(tmp_path / "here")) == {"accuracy": 2}


def test_a_file_saved_on_windows_with_a_table_of_settings(study, serve):
    server = serve(lambda asked: "Answer: A")
    text = f'tests = "accuracy"\nmodel = "compat/m"\nbase_url = "{server.url}"\nlimit = 1\ndata = "starter"\n'
    study.write_text(text + '[setting]\nstop = ["1"]\nkwargs.think = false\n', "utf-16", newline="\r\n")
    medsway.run(study, quiet=True)
    assert (server.asked[0].body["stop"], server.asked[0].body["kwargs"]) == (["1"], {"think": False})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model = compat/m", r"study\.toml is not valid TOML.*line 1"),
        ("limit =\xa03", "non-breaking spaces"),
        ("limt = 3", r"study\.toml: There is no option 'limt'\. Did you mean 'limit'"),
        ("limit = 0", r"study\.toml: --limit must be"),
        ("tests = 3", "must be a list of names"),
        ("max-calls = 1\nmax_calls = 2", "given twice"),
        ('study = "study.toml"', "cannot name another"),
        ('[data]\npath = "x"', "--data.*not a table"),
    ],
)
def test_a_faulty_file_is_explained(study, text, message):
    study.write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        medsway.run(study)
