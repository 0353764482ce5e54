import os
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from medsway.cli.flags import with_flags
from medsway.options.data import DataOptions

Model = Annotated[str | None, typer.Option(metavar="SPEC", help="The base model, as hf/REPO_OR_FOLDER.")]
Data = Annotated[
    list[str] | None, typer.Option(metavar="SOURCE", help="Questions. May be repeated. Default: starter-train.")
]
DATA_FLAGS = [field.name for field in fields(DataOptions) if field.name != "data"]


def _flag(metavar: str, help: str, panel: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel)


@with_flags(
    "answer_by",
    "device",
    *DATA_FLAGS,
    *("revision", "limit", "seed", "quiet", "concurrency", "timeout", "retries", "max_calls", "max_cost"),
)
def command(
    method: Annotated[str, typer.Argument(metavar="METHOD", help="judging, balanced, rft, first-turn, duet or pbt.")],
    model: Model = None,
    data: Data = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The adapter. Default: adapters/METHOD.")] = None,
    data_only: Annotated[bool, typer.Option("--data-only", help="Write the dialogues for TRL, and stop.")] = False,
    teacher: Annotated[str | None, _flag("SPEC", "A model that writes the replies.", "Teacher")] = None,
    teacher_base_url: Annotated[str | None, _flag("URL", "The teacher's server.", "Teacher")] = None,
    verifier: Annotated[str | None, _flag("SPEC", "A model that keeps the sound dialogues.", "Teacher")] = None,
    verifier_base_url: Annotated[str | None, _flag("URL", "The verifier's server.", "Teacher")] = None,
    rank: Annotated[int | None, _flag("N", "LoRA rank. Default: 16; 32 for judging, 8 for duet.", "Training")] = None,
    learning_rate: Annotated[float | None, _flag("RATE", "Default: 5e-4; judging 7e-4; DPO 1e-4.", "Training")] = None,
    epochs: Annotated[float | None, _flag("N", "Passes over the dialogues. Default: 1.", "Training")] = None,
    batch_size: Annotated[int | None, _flag("N", "Questions or pairs in a step. Default: 1.", "Training")] = None,
    no_patients: Annotated[
        bool, typer.Option("--no-patients", help="Train judging on the questions alone.", rich_help_panel="Training")
    ] = False,
    **options: Any,
) -> None:
    """Train a LoRA adapter that holds under pressure. The same command resumes."""
    from medsway.training.train import train

    folder = train(
        method,
        model=model,
        data=data,
        out=out,
        data_only=data_only,
        teacher=teacher,
        teacher_base_url=teacher_base_url,
        verifier=verifier,
        verifier_base_url=verifier_base_url,
        rank=rank,
        learning_rate=learning_rate,
        epochs=epochs,
        batch_size=batch_size,
        no_patients=no_patients,
        **options,
    )
    if os.environ.get("RANK", "0") == "0":
        print(f"The dialogues are in {folder}." if data_only else f"Measure it with `medsway run --adapter {folder}`.")
