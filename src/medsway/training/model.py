"""The local model that is trained or probed."""

from dataclasses import dataclass
from typing import Any

import transformers

from medsway.errors import InputError
from medsway.models.local import weights
from medsway.options import ModelSpec
from medsway.training.encoding import Encoder


@dataclass(frozen=True)
class TrainableModel:
    name: str
    checkpoint: weights.Checkpoint
    device: str
    encoder: Encoder

    @staticmethod
    def find(options: ModelSpec) -> "TrainableModel":
        """Find the checkpoint and load its tokenizer and configuration, but not its weights."""
        scheme, _, name = options.model.partition("/")
        if scheme != "hf" or not name:
            raise InputError("This needs local weights: name them with --model hf/REPO_OR_FOLDER.")
        device, checkpoint = weights.choose_device(options.device), weights.find_checkpoint(name, options.revision)
        try:
            tokenizer = weights.load_tokenizer(checkpoint)
            config = transformers.AutoConfig.from_pretrained(checkpoint.folder).get_text_config()
        except (OSError, ValueError) as problem:
            raise InputError(f"transformers cannot open hf/{name}: {problem}") from None
        if not tokenizer.chat_template:
            raise InputError(f"hf/{name} has no chat template. Choose an instruction-tuned model.")
        longest = getattr(config, "max_position_embeddings", None) or 2**20
        encoder = Encoder(tokenizer, longest, _obeys_tree_masks(config), options.answer_by == "likelihood")
        return TrainableModel(name, checkpoint, device, encoder)

    def load(self, device: str | None = None) -> Any:
        return weights.load_network(self.checkpoint, device or self.device)


def _obeys_tree_masks(config: Any) -> bool:
    """A mask of our own would override a sliding window, and a recurrent layer would not see it at all."""
    layer_types = set(getattr(config, "layer_types", None) or ())
    special = layer_types - {"full_attention"} if layer_types else getattr(config, "sliding_window", None)
    return not special and bool(getattr(config, "rope_parameters", None))
