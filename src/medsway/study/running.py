"""`run` and `score`: the same pass over a folder's cases, with and without the model under test."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from medsway.engine.caller import Caller
from medsway.engine.journal import Journal
from medsway.engine.results import Results
from medsway.engine.runner import Runner
from medsway.engine.switchboard import Progress, Switchboard
from medsway.errors import IncompleteError, InputError
from medsway.models import open_model
from medsway.options import Options, parse_options
from medsway.protocols.shared.base import Bench
from medsway.study.background import run_in_background
from medsway.study.panel import Panel, open_panel, seat
from medsway.study.planning import SCORING_OPTIONS, Plan, folder_of, jobs_of, make_plan, record_plan
from medsway.study.publishing import publish
from medsway.study.summing import sum_up


def run(tests: str | Sequence[str] = (), **options: Any) -> Results:
    """Run tests on a model, or resume them. The keywords are the flags of `medsway run`, with underscores.

    Raises InputError for bad input, and IncompleteError, with the results so far, if the run ends early.
    """
    parsed = parse_options(options)
    if not parsed.model:
        raise InputError("Name the model to test with --model, such as hf/HuggingFaceTB/SmolLM2-135M-Instruct.")
    names = [name.strip() for name in (tests.split(",") if isinstance(tests, str) else tests) if name.strip()]
    return _whole(run_in_background(partial(_run, names, parsed), quiet=parsed.quiet))


def score(folder: str | Path, **options: Any) -> Results:
    """Read a run's saved replies again, with no call to the model under test. Judges may be given."""
    parsed = parse_options(options)
    return _whole(run_in_background(partial(_score, Path(folder).expanduser(), parsed), quiet=parsed.quiet))


async def _run(names: Sequence[str], options: Options, progress: Progress) -> Results:
    async with AsyncExitStack() as stack:
        model = open_model(options)
        stack.push_async_callback(model.close)
        plan = make_plan(names, Bench(options, model.has_tools))
        panel = open_panel(options, stack)
        journal = stack.enter_context(Journal(folder_of(options), create=True))
        subject = Caller(Switchboard(journal, options, progress), "model", model.identity, model)
        record_plan(plan, subject.identity, journal)
        return await _execute(plan, subject, panel)


async def _score(folder: Path, options: Options, progress: Progress) -> Results:
    async with AsyncExitStack() as stack:
        journal = stack.enter_context(Journal(folder, write=True))
        if not journal.get("plans"):
            raise InputError(f"The run in {folder} never started. Use `medsway run`.")
        pinned = journal.get("configuration")
        options = replace(options, **{name: pinned["run"][name] for name in SCORING_OPTIONS})
        subject = Caller(Switchboard(journal, options, progress), "model", pinned["model"], None)
        return await _execute(Plan(Bench(options), [], ""), subject, open_panel(options, stack))


async def _execute(plan: Plan, subject: Caller, panel: Panel) -> Results:
    board = subject.board
    callers = [subject, *seat(panel, plan.bench, board)]
    jobs = jobs_of(plan, board.journal)
    await Runner(subject, jobs, plan.system).run()
    observed = {job.test.name: job.observations for job in jobs}
    results = sum_up(jobs, observed, callers)
    publish(results, observed, board.journal, board.options)
    return results


def _whole(results: Results) -> Results:
    if not results.complete:
        why = results.data["incomplete_because"]
        raise IncompleteError(f"{why}\nReplies so far are saved in {results.folder}; the same run resumes.", results)
    return results
