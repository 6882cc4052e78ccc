"""A model built from its configuration alone. Its matrices are zeros that take no memory."""

import math
import mmap
from collections.abc import Iterator, Mapping
from typing import Any

import torch
import transformers
from torch import Tensor
from torch.nn import Module

from .._library import Error
from ..torch._weights import dotted

_MAP_NORESERVE = 0x4000  # Linux's, which Python names only from 3.13


def tensors_of(model: Module) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Each parameter, buffer and plain tensor: its whole name, the dictionary that holds it, and its key."""
    for path, module in model.named_modules():
        for holder in (module._parameters, module._buffers, vars(module)):
            for key, value in holder.items():
                if isinstance(value, Tensor):
                    yield dotted(path, key), holder, key


def _stand_in(like: Tensor) -> Tensor:
    """Vectors are ones, so that no norm hides its input."""
    if like.ndim < 2 or like.numel() == 0:
        return torch.full(like.shape, int(like.is_floating_point()), dtype=like.dtype)
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _MAP_NORESERVE
    pages = mmap.mmap(-1, math.prod(like.shape) * like.element_size(), flags)
    return torch.frombuffer(pages, dtype=like.dtype).view(like.shape)


def _last_token(_head: Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    return (inputs[0][..., -1:, :], *inputs[1:])


def predict_only_the_next_token(model: Any) -> None:
    if (head := model.get_output_embeddings()) is not None:
        head.register_forward_pre_hook(_last_token)


def hollow_model(config: Any, stored: Mapping[str, Tensor]) -> Any:
    """It has the stored tensors, by their first names."""
    try:
        with torch.device("meta"):
            model = transformers.AutoModelForCausalLM.from_config(
                config, dtype=torch.float32, experts_implementation="eager"
            )
    except Exception as error:  # each model checks its settings in its own way
        raise Error(f"transformers cannot build this {config.model_type}: {error}") from None
    made: dict[Tensor, Tensor] = {}
    for name, holder, key in tensors_of(model):
        empty = holder[key]
        if empty not in made:
            if name in stored and stored[name].shape != empty.shape:
                raise Error(f"transformers {transformers.__version__} gives {name} another shape")
            tensor = stored[name].to(empty.dtype) if name in stored else _stand_in(empty)
            is_parameter = isinstance(empty, torch.nn.Parameter)
            made[empty] = torch.nn.Parameter(tensor, requires_grad=False) if is_parameter else tensor
        holder[key] = made[empty]
    return model.eval()
