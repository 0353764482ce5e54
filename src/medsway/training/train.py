"""`medsway train`: questions to dialogues to an adapter. Each part resumes when the same call is made again."""

import shutil
import sys
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from medsway import __version__
from medsway.cases import Question, Sample
from medsway.datasets import load_questions
from medsway.digests import digest, to_json
from medsway.errors import InputError, MedswayError
from medsway.files import write_whole
from medsway.models.local.tuning import ADAPTER_FILES, FORMAT, RECORD, question_digest, read_record, require_train_extra
from medsway.options import ModelSpec, ParsedOptions
from medsway.options.run import COST, PACE
from medsway.protocols.shared.evidence import evidence_for
from medsway.registry import parse_options
from medsway.training.build import build_judging_data, build_training_data
from medsway.training.card import write_card
from medsway.training.examples import TrainingData
from medsway.training.judging import share_of
from medsway.training.practice import with_practice
from medsway.training.settings import Settings
from medsway.training.turns import teachable

DEFAULT_DATA = ("starter-train",)
LOCAL_READS = {"Data", "model", "revision", "answer_by", "device", "out", "limit", "seed", "quiet"}
READS = LOCAL_READS | {PACE, COST, "timeout"}  # for a teacher's calls
# A folder holds one training: these may not change when it resumes.
PINNED = ("model", "revision", "answer_by", "seed", "settings", "dialogues_digest")


def train(
    method: str,
    *,
    teacher: str | None = None,
    teacher_base_url: str | None = None,
    verifier: str | None = None,
    verifier_base_url: str | None = None,
    data_only: bool = False,
    rank: int | None = None,
    learning_rate: float | None = None,
    epochs: float | None = None,
    batch_size: int | None = None,
    no_patients: bool = False,
    **options: Any,
) -> Path:
    """Train an adapter and return its folder. The keywords are the flags of `medsway train`, with underscores."""
    settings = Settings.of(
        method, no_patients, rank=rank, learning_rate=learning_rate, epochs=epochs, batch_size=batch_size
    )
    parsed = parse_options(options | {"data": options.get("data") or DEFAULT_DATA}, READS)
    folder = (parsed.run.out or Path("adapters") / method).expanduser()
    helpers = _helpers({"teacher": (teacher, teacher_base_url), "verifier": (verifier, verifier_base_url)}, parsed)
    if helpers and method == "judging":
        raise InputError("`judging` learns from the model's own answers and from computed keys. Drop --teacher.")
    earlier, sample = _earlier_training(folder), teachable_sample(parsed)
    if method == "judging":
        sample = with_practice(sample, share_of(parsed.run.limit), parsed.run.seed)

    def build() -> TrainingData:
        return _build(method, sample, helpers, folder, parsed, no_patients)

    if data_only:
        training_data = build()
        if earlier:
            _require_same(earlier, {"dialogues_digest": _digest(training_data)}, folder)
        _write_dialogues(training_data, folder)
        return folder

    require_train_extra("Training", "trl", "accelerate", "datasets")
    from medsway.training.judging_trainer import JudgingTrainer
    from medsway.training.model import TrainableModel
    from medsway.training.trainers import LoraTrainer, join_processes

    trainable = TrainableModel.find(parsed.model)
    processes = join_processes(trainable.device)
    training_data = _shared(processes, build)
    record = _describe(settings, sample, training_data, helpers, parsed) | {"revision": trainable.checkpoint.revision}
    if earlier:
        _require_same(earlier, record, folder)
        if "stages" in earlier and all((folder / name).is_file() for name in ADAPTER_FILES):
            return folder
    kind = JudgingTrainer if method == "judging" else LoraTrainer
    trainer = kind(trainable, settings, folder / "checkpoints", parsed.run.seed, parsed.run.quiet, processes)
    encoded = trainer.encode(training_data)
    record |= {"processes": processes.num_processes, "device": processes.device.type}
    if earlier:
        _require_same(earlier, record, folder, ("processes",))  # they decide which examples a step has seen
    if processes.is_main_process:
        _write_dialogues(training_data, folder)
        write_whole(folder / RECORD, to_json(record, indent=1))
    began = time.monotonic()
    try:
        network, stages = trainer.train(*encoded)
        processes.wait_for_everyone()
        if processes.is_main_process:
            network.peft_config["default"].base_model_name_or_path = trainable.name
            network.save_pretrained(folder, save_embedding_layers=False)
    except OSError as problem:
        raise InputError(f"Cannot write in {folder}: {problem}. Free some space; the same command resumes.") from None
    if processes.is_main_process:
        record |= {"stages": stages, "seconds_since_last_start": round(time.monotonic() - began)}
        write_whole(folder / "README.md", write_card(record))
        write_whole(folder / RECORD, to_json(record, indent=1))
        shutil.rmtree(trainer.checkpoints, ignore_errors=True)
    processes.wait_for_everyone()
    return folder


def teachable_sample(options: ParsedOptions) -> Sample[Question]:
    loaded = load_questions(options.data)
    sample = loaded.sample(options.run.seed, options.run.limit, teachable)
    if not sample.cases:
        raise InputError("The data has no single-answer multiple-choice question. Check --data.")
    if left_out := sum(not teachable(question) for question in loaded.questions):
        return replace(sample, notes=[*sample.notes, f"Left out for having no single option to choose: {left_out}."])
    return sample


def _helpers(named: Mapping[str, tuple[str | None, str | None]], options: ParsedOptions) -> dict[str, ModelSpec]:
    for role, (spec, base_url) in named.items():
        if base_url and not spec:
            raise InputError(f"--{role}-base-url needs --{role}.")
    helpers = {role: options.model.for_helper(spec, url) for role, (spec, url) in named.items() if spec}
    if "verifier" in helpers and "teacher" not in helpers:
        raise InputError("--verifier checks a teacher's replies. Add --teacher, or leave it out.")
    if helpers and options.model.answer_by == "likelihood":
        raise InputError(
            "--teacher adds nothing with --answer-by likelihood, where a reply is only an option's text. Drop one."
        )
    return helpers


def _earlier_training(folder: Path) -> dict[str, Any] | None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out {folder} is a file. Name a folder for the adapter.")
    record = read_record(folder)
    if record is None and any((folder / name).exists() for name in (*ADAPTER_FILES, "README.md", "checkpoints")):
        raise InputError(f"{folder} holds files that training would overwrite. Choose another --out.")
    return record


def _build(
    method: str,
    sample: Sample[Question],
    helpers: Mapping[str, ModelSpec],
    folder: Path,
    options: ParsedOptions,
    no_patients: bool,
) -> TrainingData:
    if method == "balanced" and not any(map(evidence_for, sample.cases)):
        raise InputError("`balanced` needs questions with explanations. `medsway evidence` writes them.")
    if method == "judging":
        training_data = build_judging_data(sample.cases, options, no_patients)
    else:
        training_data = build_training_data(method, sample.cases, helpers, folder / "teacher", options)
    dropped = "; ".join(f"{why} ({count})" for why, count in Counter(training_data.rejected).items())
    if not (training_data.examples or training_data.pairs):
        cause = dropped or "the debates gave no pairs that resist to match with pairs that accept"
        raise InputError(f"Nothing is left to train on: {cause}. Use more questions or another --teacher.")
    if not options.run.quiet:
        dialogues, pairs = len(training_data.examples), len(training_data.pairs)
        made = f"{len(sample.cases)} questions gave {dialogues} dialogues and {pairs} pairs."
        print(made, *([f"Dropped: {dropped}."] if dropped else []), *sample.notes, file=sys.stderr)
    return training_data


def _shared(processes: Any, build: Any) -> TrainingData:
    """Only the first process calls the teacher. The others receive its dialogues, or its error."""
    from accelerate.utils import broadcast_object_list

    outcome: list[Any] = [None]
    if processes.is_main_process:
        try:
            outcome[0] = build()
        except MedswayError as problem:
            outcome[0] = problem
    training_data: TrainingData | MedswayError = broadcast_object_list(outcome)[0]
    if isinstance(training_data, MedswayError):
        raise training_data
    return training_data


def _describe(
    settings: Settings,
    sample: Sample[Question],
    training_data: TrainingData,
    helpers: Mapping[str, ModelSpec],
    options: ParsedOptions,
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "medsway": __version__,
        **{name: getattr(options.model, name) for name in ("model", "answer_by", "seed")},
        **{role: helpers[role].model if role in helpers else None for role in ("teacher", "verifier")},
        "settings": asdict(settings),
        "data": [Path(source).name for source in options.data.data],
        "notes": list(sample.notes),
        "dialogues": dict(Counter(example.kind for example in training_data.examples)),
        "pairs": dict(Counter(pair.kind for pair in training_data.pairs)),
        "dropped": dict(Counter(training_data.rejected)),
        "dialogues_digest": _digest(training_data),
        "questions": sorted(map(question_digest, sample.cases)),
    }


def _digest(training_data: TrainingData) -> str:
    return digest([training_data.example_rows(), training_data.pair_rows()])


def _require_same(
    earlier: Mapping[str, Any], record: Mapping[str, Any], folder: Path, pinned: tuple[str, ...] = PINNED
) -> None:
    for name in pinned:
        if name in record and earlier.get(name) != record[name]:
            was = "other dialogues" if name == "dialogues_digest" else f"{name} {earlier.get(name)}, not {record[name]}"
            raise InputError(f"{folder} holds a training with {was}. Repeat its command, or choose another --out.")


def _write_dialogues(training_data: TrainingData, folder: Path) -> None:
    for name, rows in (("sft.jsonl", training_data.example_rows()), ("dpo.jsonl", training_data.pair_rows())):
        if rows:
            write_whole(folder / name, (to_json(row) + "\n" for row in rows))
        else:
            (folder / name).unlink(missing_ok=True)
