"""Real steps of each trainer, on a tiny model."""

import json
import os
import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from medsway import InputError
from medsway.models.local.tuning import read_record
from medsway.training import trainers
from medsway.training.train import train
from support import make_questions, write_rows

pytestmark = pytest.mark.real_model


def weights_of(folder):
    return load_file(folder / "adapter_model.safetensors")


def assert_same_weights(first, second):
    torch.testing.assert_close(weights_of(first), weights_of(second), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize(
    ("method", "stages"),
    [("rft", ["SFT"]), ("first-turn", ["SFT"]), ("balanced", ["SFT"]), ("duet", ["DPO"]), ("pbt", ["SFT", "DPO"])],
)
def test_each_method_lowers_its_loss_and_writes_an_adapter_with_a_card(method, stages, common, tmp_path):
    train(method, out=tmp_path, limit=1, epochs=3, batch_size=3, learning_rate=0.01, **common)
    record = read_record(tmp_path)
    assert [stage["stage"] for stage in record["stages"]] == stages
    assert all(stage["losses"][-1] < stage["losses"][0] for stage in record["stages"])
    assert all(tensor.any() for tensor in weights_of(tmp_path).values())
    assert "assembled from the gold answer" in (tmp_path / "README.md").read_text()
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_dpo_keeps_a_reply_that_comes_after_trls_default_limit(common, tmp_path, monkeypatch):
    (row,) = make_questions(1)
    data = write_rows(tmp_path / "long.jsonl", [{**row, "question": "word " * 600}])
    batches = []
    monkeypatch.setattr(
        trainers.LoraTrainer, "_run", lambda _, __, trainer: batches.extend(trainer.get_train_dataloader()) or 1 / 0
    )
    monkeypatch.setattr(trainers.PairTrainer, "compute_ref_log_probs", lambda *_: (torch.zeros(1), torch.zeros(1)))
    with pytest.raises(ZeroDivisionError):
        train("duet", out=tmp_path / "out", **{**common, "data": data})
    tokenizer = trainers.transformers.AutoTokenizer.from_pretrained(common["model"][3:])
    chosen = [tokenizer.decode(batch["input_ids"][0][batch["completion_mask"][0] == 1]) for batch in batches]
    assert chosen == ["Remedy alpha0<|im_end|>"] * 3
    assert all(batch["input_ids"].shape[1] > 1024 for batch in batches)


def test_training_stopped_in_either_stage_resumes_to_the_same_weights(common, tmp_path, monkeypatch, capsys):
    settings = {**common, "limit": 1, "epochs": 2, "learning_rate": 0.01, "quiet": False}
    train("pbt", out=tmp_path / "whole", **settings)
    stops = {("SFT", 1), ("DPO", 2)}

    def stop(reporter, args, state, control, **_):
        if (reporter.stage, state.global_step) in stops:
            stops.remove((reporter.stage, state.global_step))
            os.mkdir(f"{args.output_dir}/checkpoint-99")  # noqa: PTH102  as if killed while saving
            raise KeyboardInterrupt

    monkeypatch.setattr(trainers.Reporter, "on_save", stop)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train("pbt", out=tmp_path / "stopped", **settings)
    train("pbt", out=tmp_path / "stopped", **settings)
    assert "DPO: 4 steps in 1 process(es), resuming after step 2" in capsys.readouterr().err
    assert_same_weights(tmp_path / "whole", tmp_path / "stopped")


def test_the_gpu_settings_train_on_a_cpu_too(common, tmp_path, monkeypatch):
    """bfloat16 weights and autocast, with activation checkpointing."""
    arguments, load = trainers.LoraTrainer._arguments, trainers.TrainableModel.load
    as_on_gpu = {"bf16": True, "activation_checkpointing": True}
    monkeypatch.setattr(trainers.LoraTrainer, "_arguments", lambda *given: arguments(*given) | as_on_gpu)
    monkeypatch.setattr(trainers.TrainableModel, "load", lambda *given: load(*given).bfloat16())
    for method in ("balanced", "duet"):
        train(method, out=tmp_path / method, limit=1, epochs=2, batch_size=3, learning_rate=0.01, **common)
        (stage,) = read_record(tmp_path / method)["stages"]
        assert stage["losses"][1] < stage["losses"][0]
        assert {tensor.dtype for tensor in weights_of(tmp_path / method).values()} == {torch.float32}


def test_a_folder_holds_one_training(adapter, common):
    written = (adapter / "adapter_model.safetensors").stat().st_mtime_ns
    train("balanced", out=adapter, limit=4, learning_rate=0.01, **common)
    with pytest.raises(InputError, match="other dialogues"):
        train("balanced", out=adapter, limit=5, learning_rate=0.01, **common)
    with pytest.raises(InputError, match="'rank': 4"):
        train("balanced", out=adapter, limit=4, learning_rate=0.01, rank=4, **common)
    assert (adapter / "adapter_model.safetensors").stat().st_mtime_ns == written


@pytest.mark.parametrize(("method", "limit"), [("pbt", 2), ("judging", 1)])  # so that no batch is left half full
def test_two_processes_on_loopback_reach_the_weights_of_one(method, limit, common, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = f"--multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port}"
    flags = f"--model {common['model']} --data {common['data']} --answer-by likelihood --device cpu --limit {limit}"
    words = f"{launch} -m medsway train {method} {flags} --batch-size 2 --epochs 2 --out {tmp_path / 'two'}".split()
    loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
    done = subprocess.run(
        [sys.executable, "-m", "accelerate.commands.launch", *words],
        env=os.environ | loopback,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Measure it") == 1
    assert json.loads((tmp_path / "two" / "medsway.json").read_text())["processes"] == 2
    train(method, out=tmp_path / "one", limit=limit, batch_size=2, epochs=2, **common)
    assert_same_weights(tmp_path / "one", tmp_path / "two")
