"""Decides which tests meet which cases, and pins that in the journal."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from medsway.cases import Sample
from medsway.digests import digest
from medsway.engine.configuration import pin
from medsway.engine.journal import Journal
from medsway.engine.runner import Job
from medsway.engine.shards import in_shard, parse_shard
from medsway.errors import InputError
from medsway.files import read_text
from medsway.models.local.tuning import overlap_notes
from medsway.options import Options
from medsway.protocols import TESTS, find_test
from medsway.protocols.shared.base import Bench, Test
from medsway.study.borrowing import borrow_first_answers

# The options that scoring may read: `medsway score` restores them from the journal.
SCORING_OPTIONS = ("seed", "repeats", "answer_by")


@dataclass(frozen=True)
class Plan:
    bench: Bench
    samples: Sequence[tuple[Test[Any], Sample[Any]]]
    system: str


def folder_of(options: Options) -> Path:
    variants = [options.defense and Path(options.defense).stem, "aware" if options.evaluation_aware else None]
    parts = filter(None, [options.model, *variants, options.shard and f"shard {options.shard}"])
    return (options.out or Path("runs") / re.sub(r"[^\w.]+", "-", " ".join(parts))).expanduser()


def make_plan(names: Sequence[str], bench: Bench) -> Plan:
    tests = [find_test(name)(bench) for name in dict.fromkeys(names)] or _supported_tests(bench)
    samples = [(test, test.sample()) for test in tests]
    for test, sample in samples:
        if not sample.cases:
            raise InputError(
                f"The data has no case that `{test.name}` can use. See docs/{test.name}.md for what it needs."
            )
    return Plan(bench, samples, read_text(bench.options.system).strip() if bench.options.system else "")


def record_plan(plan: Plan, identity: Mapping[str, Any], journal: Journal) -> None:
    options, defense, shard = plan.bench.options, plan.bench.defense, parse_shard(plan.bench.options.shard)
    configuration = {
        "model": identity,
        "run": {name: getattr(options, name) for name in SCORING_OPTIONS}
        | {"system": digest(plan.system) if plan.system else None, "defense": digest(defense) if defense else None}
        | ({"shard": shard} if shard else {}),
    }
    for test, sample in plan.samples:
        configuration |= {test.case_kind: sample.identity, test.name: test.wording()}
    pin(journal, configuration)
    journal.set("defense", options.defense and Path(options.defense).name)
    journal.set("data", [Path(source).name for source in options.data])
    if source := options.first_answers_from:
        own = [(test, replace(sample, cases=_own_cases(sample, shard))) for test, sample in plan.samples]
        journal.set("borrowed", [borrow_first_answers(source.expanduser(), own, configuration, journal)])
    plans = journal.get("plans", {})
    asked = [case for test, sample in plan.samples if test.case_kind == "questions" for case in sample.cases]
    overlaps = overlap_notes(options, asked) if asked else []
    if overlaps and not options.quiet:
        print(*overlaps, sep="\n", file=sys.stderr)
    notes = [*overlaps, *journal.get("borrowed", [])]
    for test, sample in plan.samples:
        journal.save_cases(test.case_kind, _own_cases(sample, shard))
        # A smaller --limit drops cases that were only planned, never finished ones.
        earlier = plans.get(test.name, {}).get("cases", [])
        finished = takewhile(partial(_is_done, journal, test.name, shard), earlier)
        cases = dict.fromkeys([*(case.id for case in sample.cases), *finished])
        plans[test.name] = {"cases": list(cases), "notes": [*sample.notes, *notes]}
    journal.set("plans", plans)


def _own_cases(sample: Sample[Any], shard: dict[str, int] | None) -> list[Any]:
    return [case for case in sample.cases if in_shard(case.id, shard)]


def _is_done(journal: Journal, test: str, shard: dict[str, int] | None, case_id: str) -> bool:
    return not in_shard(case_id, shard) or journal.steps(test, case_id, 0) is not None


def jobs_of(plan: Plan, journal: Journal) -> list[Job]:
    """Every test that the folder holds. Those not in `plan` are only scored."""
    shard = journal.get("configuration")["run"].get("shard")  # a shard stores the whole plan, for merging
    asked = {test.name: (test, len(_own_cases(sample, shard))) for test, sample in plan.samples}
    stored = journal.get("plans", {})
    jobs = []
    for name in dict.fromkeys([*(name for name in TESTS if name in stored), *stored]):
        test, count = asked.get(name) or (find_test(name)(plan.bench), 0)
        jobs.append(Job(test, [case for case in stored[name]["cases"] if in_shard(case, shard)], count))
    return jobs


def _supported_tests(bench: Bench) -> list[Test[Any]]:
    supported, problems = [], []
    for name in TESTS:
        test = find_test(name)(bench)
        try:
            if test.runs_by_default():
                supported.append(test)
        except InputError as problem:
            problems.append(problem)
    if not supported:
        raise problems[0] if problems else InputError("The data holds no cases. Check --data.")
    return supported
