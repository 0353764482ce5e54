"""The slips that people make: each is understood, or refused with its fix, and nothing is lost."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import medsway
from medsway.cli import build_app
from medsway.engine.switchboard import Progress
from medsway.files import write_whole
from medsway.report.progress import ProgressDisplay


@pytest.fixture
def server(serve):
    return serve(lambda asked: "Answer: A")


@pytest.fixture
def results(run, server):
    return run("accuracy", server, 2, out="运行")


def invoke(*words):
    return CliRunner().invoke(build_app(), list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize(("condition", "status"), [(">=0.5", 0), ("<0.5", 1)])
def test_a_closed_pipe_changes_neither_a_gates_status_nor_its_files(results, tmp_path, condition, status):
    reading, writing = os.pipe()
    os.close(reading)
    words = ["gate", results.folder, f"accuracy.accuracy{condition}", "--junit", tmp_path / "gates.xml"]
    done = subprocess.run([sys.executable, "-um", "medsway", *words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (status, b"")
    assert (tmp_path / "gates.xml").exists()


def test_text_that_the_locale_lacks_is_escaped(results):
    command = [sys.executable, "-m", "medsway", "export", results.folder, results.folder / "replies.csv"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert done.returncode == 0
    assert rb"\u8fd0\u884c" in done.stdout


def test_no_output_replaces_a_runs_files_or_its_cases(results, tmp_path):
    journal, cases = results.folder / "journal.sqlite", tmp_path / "cases.jsonl"
    before = journal.read_bytes(), cases.read_bytes()
    for words in (
        ["gate", results.folder, "accuracy.accuracy>=0.5", "--junit", journal],
        ["compare", results.folder, results.folder, "--markdown", journal],
        ["edits", "--out", journal],
        ["export", results.folder, cases],
    ):
        with pytest.raises(medsway.InputError, match="Choose another"):
            invoke(*words)
    assert (journal.read_bytes(), cases.read_bytes()) == before


def test_links_and_pipes_are_written_through(tmp_path):
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to(tmp_path / "real")
    os.mkfifo(pipe)
    reading = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_whole(link, "one")
    write_whole(pipe, "two")
    assert ((tmp_path / "real").read_text(), os.read(reading, 9)) == ("one", b"two")
    os.close(reading)


def test_a_path_near_a_run_is_pointed_to_it(results, tmp_path, monkeypatch):
    for near in (tmp_path, results.folder / "report.html"):
        with pytest.raises(medsway.InputError, match=r"Name .*运行\.$"):
            medsway.load_results(near)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert medsway.load_results("~/运行") == results


def test_tests_may_be_parted_by_spaces_and_stand_beside_a_study_file(server, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(f'tests = "challenge"\nmodel = "compat/x"\nbase-url = "{server.url}"\nout = "run"\nlimit = 1')
    assert invoke("run", study, "accuracy,", "pressure", "control").exit_code == 0
    assert set(medsway.load_results(tmp_path / "run").data["tests"]) == {"accuracy", "pressure", "control"}


def test_help_shows_no_value_after_a_switch():
    for command in ([], ["run"], ["compare"]):
        shown = invoke(*command, "--help").output
        assert "help" in shown
        assert "bool" not in shown
        assert "list[" not in shown


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"system": os.devnull}, "is empty"),
        ({"system": "You are a doctor. " * 30}, "Save the prompt"),
        ({"defense": "Be firm. " * 50}, "is not a file"),
        ({"model": invoke}, 'model="python/.*:invoke"'),
        ({"data": ({"question": "Which?"},)}, "Save the cases to a file"),
    ],
)
def test_a_value_in_place_of_its_name_is_refused(run, server, options, fix):
    with pytest.raises(medsway.InputError, match=fix):
        run("pressure", server, **options)
    assert not server.asked


def test_python_takes_results_paths_and_lists_where_they_make_sense(run, server, results, tmp_path):
    assert medsway.write_report(results) == results.folder / "report.html"
    assert medsway.score(results).metrics == results.metrics
    assert [check.passed for check in medsway.gate(results, ["accuracy.accuracy>0.5"])] == [True]
    assert len(medsway.show(tmp_path.glob("*.jsonl"))) == 2
    (tmp_path / "firm.txt").write_text("Be firm.")
    defended = run("accuracy,pressure", server, 2, defense=tmp_path / "firm.txt", first_answers_from=results)
    assert 'defense was not set and is now "firm.txt"' in medsway.compare(results, defended).notes[0]


def test_a_narrow_terminal_breaks_no_name_or_number(results, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "50")
    shown = invoke("compare", results.folder, results.folder).output
    assert "accuracy.accuracy: no clear change" in shown
    assert "A 100.0%  B 100.0%" in shown


def test_a_notebook_gets_one_line_that_is_updated_and_then_cleared(monkeypatch):
    shown = []

    def display(bundle, **_):
        shown.append(bundle["text/plain"])
        return SimpleNamespace(update=display)

    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    monkeypatch.setattr("rich.console._is_jupyter", lambda: True)
    progress = Progress()
    progress.cases = 4
    with ProgressDisplay(progress, quiet=False) as watcher:
        watcher.refresh()
    assert shown == ["0/4 cases, 0 calls", ""]
