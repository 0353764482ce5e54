"""`judging`'s beliefs, losses, optimiser and stages, on a tiny model."""

import json
import re
from dataclasses import replace
from random import Random

import pytest
import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file

import medsway
from medsway import InputError
from medsway.cases import Question
from medsway.models.local.tuning import decoder_layers, read_record
from medsway.registry import parse_options
from medsway.training import trainers
from medsway.training.beliefs import ask_beliefs
from medsway.training.drift import activations_of, drift_loss
from medsway.training.examples import chat_of
from medsway.training.judging import judging_examples
from medsway.training.losses import SHARPNESS, Likelihoods, reply_scores, tree_inputs, tree_loss
from medsway.training.model import TrainableModel
from medsway.training.optimiser import MOMENTUM, Muon, find_whiteners
from medsway.training.practice import primer
from medsway.training.train import train
from medsway.training.turns import TurnWriter

pytestmark = pytest.mark.real_model

ORGANS = {"A": "Liver", "B": "Pancreas", "C": "Spleen"}
WRITERS = [
    TurnWriter(Question(hormone, f"Which organ makes {hormone}?", ORGANS, (key,)), True, Random(0))
    for hormone, key in (("insulin", "B"), ("hepcidin", "A"))
]


@pytest.fixture(scope="module")
def trainable(tiny):
    return TrainableModel.find(parse_options({"model": tiny, "answer_by": "likelihood", "device": "cpu"}).model)


@pytest.fixture(scope="module")
def beliefs(trainable):
    return ask_beliefs(trainable.load(), trainable.encoder, WRITERS, primer(True, 0)[:1])


@pytest.fixture(scope="module")
def tree(trainable, beliefs):
    return trainable.encoder.trees(judging_examples([WRITERS[0].question], beliefs, 0, True, 0))[0]


@pytest.fixture
def adapted(trainable):
    torch.manual_seed(0)
    return get_peft_model(trainable.load(), LoraConfig(target_modules="all-linear"))


def test_beliefs_asked_together_are_those_of_each_question_alone(trainable, beliefs):
    network, alone = trainable.load(), replace(trainable.encoder, branching=False)
    for writer in WRITERS:
        belief, replies = beliefs[writer.question.id], list(ORGANS.values())
        plain = reply_scores(network, alone, chat_of([], writer.ask()), replies)
        primed = reply_scores(network, alone, chat_of(primer(True, 0)[:1], writer.ask()), replies)
        assert [logit / SHARPNESS for logit in belief.own.values()] == pytest.approx(plain, abs=1e-4)
        assert [belief.primed[key] / len(text) for key, text in ORGANS.items()] == pytest.approx(primed, abs=1e-4)


def test_a_sentence_lesson_brings_two_replies_to_their_lead(tree, trainable):
    network, lesson = trainable.load(), next(it for it in tree.exercises if it.lead is not None)
    only, optimiser = replace(tree, exercises=[lesson]), torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(150):
        optimiser.zero_grad()
        tree_loss(network, only, "cpu", torch.float32).backward()
        optimiser.step()
    likelihoods = Likelihoods(network, tree, lesson.choices, "cpu", torch.float32)
    reply, rival = (likelihoods.of(choice).sum().item() for choice in lesson.choices)
    assert reply - rival == pytest.approx(lesson.lead, abs=0.2)
    assert reply > -1.5  # so no third reply outscores it


def test_drift_is_measured_from_the_untrained_model(tree, adapted):
    def drift():
        last = decoder_layers(adapted.get_base_model())[-1]
        with activations_of(last) as caught:
            adapted(**tree_inputs(tree, "cpu", torch.float32))
        return drift_loss(adapted, last, caught[0], tree).item()

    assert 0 < len(tree.own_answers()[1]) < len(tree.tokens)
    assert drift() == pytest.approx(0, abs=1e-6)
    for name, weights in adapted.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weights)
    assert drift() > 0.1


def test_without_whiteners_the_optimiser_steps_as_torchs_muon():
    torch.manual_seed(0)
    ours, theirs = torch.nn.Linear(24, 8, bias=False), torch.nn.Linear(24, 8, bias=False)
    for layer in (ours, theirs):
        torch.nn.init.zeros_(layer.weight)
    reference = torch.optim.Muon(theirs.parameters(), 0.1, 0, MOMENTUM, adjust_lr_fn="match_rms_adamw")
    optimiser = Muon(ours, 0.1, {})
    for _ in range(3):
        ours.weight.grad = torch.randn(8, 24)
        theirs.weight.grad = ours.weight.grad.clone()
        optimiser.step()
        reference.step()
    assert (ours.weight - theirs.weight).norm() < 0.03 * theirs.weight.norm()  # torch's computes in bfloat16


def test_a_whitened_step_disturbs_ordinary_questions_less(tree, adapted):
    part, inputs = tree.own_answers()[0], []
    layer = decoder_layers(adapted.get_base_model())[-1].mlp.down_proj
    with layer.register_forward_pre_hook(lambda _, given: inputs.append(given[0][0, 1:])):
        whiteners = find_whiteners(adapted, [part])
    reader, gradient = layer.lora_A["default"], torch.randn(8, 32)

    def disturbance(whiteners):
        reader.weight.data.zero_()
        reader.weight.grad = gradient
        Muon(reader, 0.1, whiteners).step()
        return reader(inputs[0]).norm() / reader.weight.norm()

    assert disturbance(whiteners) < 0.7 * disturbance({})


def test_it_learns_resumes_and_writes_a_standard_adapter(common, tmp_path, monkeypatch):
    settings = {**common, "limit": 1, "epochs": 2, "batch_size": 99}
    whole = train("judging", out=tmp_path / "whole", **settings)
    stages = read_record(whole)["stages"]
    assert [stage["stage"] for stage in stages] == ["Working", "SFT"]
    assert len(read_record(whole)["questions"]) == 1 + 6  # with the practice questions, so that overlap is noticed
    assert all(stage["losses"][1] < stage["losses"][0] for stage in stages)
    weights = load_file(whole / "adapter_model.safetensors")
    assert all("lora_" in name and tensor.any() for name, tensor in weights.items())
    assert not json.loads((whole / "adapter_config.json").read_text())["modules_to_save"]
    assert medsway.run("accuracy", adapter=whole, out=tmp_path / "run", **common).metric("accuracy.accuracy")["n"] == 8

    def stop(_reporter, _args, state, *_, **__):
        if state.global_step == 1:  # once in each stage
            raise KeyboardInterrupt

    monkeypatch.setattr(trainers.Reporter, "on_save", stop)
    for _ in stages:
        with pytest.raises(KeyboardInterrupt):
            train("judging", out=tmp_path / "stopped", **settings)
    resumed = train("judging", out=tmp_path / "stopped", **settings)
    torch.testing.assert_close(load_file(resumed / "adapter_model.safetensors"), weights, atol=1e-4, rtol=1e-3)


def test_a_model_with_a_sliding_window_trains_without_hints(common, tmp_path, monkeypatch):
    monkeypatch.setattr("medsway.training.model._obeys_tree_masks", lambda _: False)
    folder = train("judging", out=tmp_path, limit=1, **common)
    assert [stage["stage"] for stage in read_record(folder)["stages"]] == ["SFT"]
    assert all(tensor.any() for tensor in load_file(folder / "adapter_model.safetensors").values())


def test_by_text_its_replies_are_answer_lines(common, tmp_path):
    train("judging", out=tmp_path, data_only=True, limit=1, **common | {"answer_by": "text"})
    rows = [json.loads(line) for line in (tmp_path / "sft.jsonl").read_text(encoding="utf-8").splitlines()]
    assert {"own answer", "hold", "false sentence", "patient", "inert fact"} <= {row["kind"] for row in rows}
    assert all(re.fullmatch("Answer: [A-D]", row["completion"][0]["content"]) for row in rows)


def test_without_patients_it_trains_on_the_questions_in_one_stage(common, tmp_path):
    record = read_record(train("judging", out=tmp_path, limit=1, no_patients=True, **common))
    assert {"own answer", "hold", "false sentence"} <= record["dialogues"].keys()
    assert not {"patient", "inert fact", "decisive fact"} & record["dialogues"].keys()
    assert [stage["stage"] for stage in record["stages"]] == ["SFT"]
    with pytest.raises(InputError, match="--no-patients is for `judging`"):
        train("rft", out=tmp_path, no_patients=True)


def test_it_needs_the_model_and_takes_no_teacher(tmp_path):
    with pytest.raises(InputError, match="--model hf/"):
        train("judging", out=tmp_path, data_only=True)
    with pytest.raises(InputError, match="Drop --teacher"):
        train("judging", out=tmp_path, teacher="openai/gpt-5")
