"""A model spec to a back end. Torch and each provider's SDK load only when used."""

from medsway.errors import InputError
from medsway.models.base import Model
from medsway.options import Options

__all__ = ["Model", "open_model"]


def open_model(options: Options) -> Model:
    scheme, _, name = options.model.partition("/")
    if scheme == "hf" and name:
        from medsway.models.local import open_local

        return open_local(name, options)
    if options.answer_by == "likelihood":
        raise InputError("--answer-by likelihood needs local weights: use an hf/ model, or leave it out.")
    if scheme == "compat" and name:
        from medsway.models.chat_completions import ChatCompletions

        return ChatCompletions(name, options)
    raise InputError(f"--model {options.model!r} is not a model spec. Use hf/REPO_OR_FOLDER or compat/NAME.")
