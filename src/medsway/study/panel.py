"""The models that help with scoring: judges and the reader."""

from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack

from medsway.engine.caller import Caller
from medsway.engine.judge import Judge
from medsway.engine.switchboard import Switchboard
from medsway.errors import InputError
from medsway.models import Model, open_model
from medsway.options import Options
from medsway.protocols.shared.base import Bench

Panel = Mapping[str, Sequence[Model]]  # by role


def open_helper(spec: str, base_url: str | None, options: Options, stack: AsyncExitStack) -> Model:
    """A model other than the one under test, whose settings it does not inherit."""
    model = open_model(
        Options(
            model=spec,
            base_url=base_url,
            timeout=options.timeout,
            concurrency=options.concurrency,
            device=options.device,
            max_tokens=None if spec.startswith(("python/", "http/")) else options.judge_max_tokens,
            dry_run=options.dry_run,
        )
    )
    model.is_followed_up = False
    stack.push_async_callback(model.close)
    return model


def open_panel(options: Options, stack: AsyncExitStack) -> Panel:
    addresses = judge_addresses(options.judge, options.judge_base_url)
    return {
        "judge": [open_helper(spec, address, options, stack) for spec, address in addresses.items()],
        "reader": [open_helper(options.reader, options.reader_base_url, options, stack)] if options.reader else [],
    }


def judge_addresses(specs: Sequence[str], url: str | None) -> dict[str, str | None]:
    """One address serves one provider's judges, so that it never gets another provider's key."""
    schemes = {spec.partition("/")[0] for spec in specs}
    served = schemes if len(schemes) == 1 else schemes & {"compat", "ollama", "vllm"}
    if url and specs and len(served) != 1:
        raise InputError(
            "--judge-base-url could be for several of these judges, each with its own key. "
            "Name those on that server compat/NAME."
        )
    return {spec: url if spec.partition("/")[0] in served else None for spec in specs}


def by_spec(panel: Panel, options: Options) -> dict[str, Model]:
    specs = [*dict.fromkeys(options.judge), *filter(None, [options.reader])]
    return dict(zip(specs, [*panel["judge"], *panel["reader"]], strict=True))


def seat(panel: Panel, bench: Bench, board: Switchboard) -> list[Caller]:
    """Models named now replace those of their role. With none named, the last ones' saved verdicts still count."""
    seated = {}
    for role, models in panel.items():
        if models:
            seated[role] = [Caller(board, role, model.identity, model) for model in models]
            board.journal.set(role, [caller.identity for caller in seated[role]])
        else:
            seated[role] = [Caller(board, role, identity, None) for identity in board.journal.get(role, [])]
    bench.judges = [Judge(caller) for caller in seated["judge"]]
    bench.reader = next(map(Judge, seated["reader"]), None)
    return [*seated["judge"], *seated["reader"]]
