#!/usr/bin/env python3
"""Record the inputs of a model's linear layers on a text, as safetensors that `mxhw analyze` reads.

Each layer gives one tensor, named after it, with a row for each token. Needs torch and transformers.

With --attention, each attention layer gives four more. The last axis is the one summed over:
  NAME.qk.query, NAME.qk.key   [tokens, heads, head size]
  NAME.pv.softmax              [tokens, heads, tokens of a pass]
  NAME.pv.value                [passes, heads * head size, tokens of a pass]

Example: capture_activations.py openai-community/gpt2 sample.txt -o activations.safetensors
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from torch import Tensor

MODEL_FILES = ("model*.safetensors", "*.bin", "*.json", "*.txt", "*.model")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", help="a Hugging Face name or a local folder")
    parser.add_argument("text", type=Path, help="a UTF-8 text file")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the safetensors file to write")
    parser.add_argument(
        "--tokens", type=positive, default=2048, help="record at most this many (%(default)s)"
    )
    parser.add_argument("--context", type=positive, default=1024, help="tokens in one pass (%(default)s)")
    parser.add_argument(
        "--dtype",
        choices=["float32", "bfloat16", "float16"],
        default="float32",
        help="the type to run and record in (%(default)s)",
    )
    parser.add_argument(
        "--attention", action="store_true", help="record Q, K, V and the softmax's output too"
    )
    return parser.parse_args()


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 at byte {error.start}; save it as UTF-8") from error
    if "\0" in text:
        raise ValueError(f"{path} has zero bytes, as UTF-16 has; save it as UTF-8")
    if not text.strip():
        raise ValueError(f"{path} holds no text")
    return text


def watch_attention(model: Any, keep: Callable[[str, Tensor], None]) -> Any:
    """A context in which the operands of attention's two products are kept."""
    import torch

    attend = torch.nn.functional.scaled_dot_product_attention
    running: list[str] = []
    for name, module in model.named_modules():
        module.register_forward_pre_hook(lambda *_, name=name: running.append(name))
        module.register_forward_hook(lambda *_: running.__delitem__(-1))

    def keep_operands(query: Tensor, key: Tensor, value: Tensor, *args: Any, **kwargs: Any) -> None:
        # With the identity for V, the result is the softmax's output, under whatever mask applies.
        identity = torch.eye(value.shape[-2], dtype=value.dtype).expand(*value.shape[:-1], -1)
        softmax = attend(query, key, identity, *args, **kwargs)
        for operand, values in (("qk.query", query), ("qk.key", key), ("pv.softmax", softmax)):
            keep(f"{running[-1]}.{operand}", values[0].transpose(0, 1))
        keep(f"{running[-1]}.pv.value", value.mT.flatten(1, 2))

    class Watcher(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function: Any, _types: Any, args: Any = (), kwargs: Any = None) -> Any:
            if function is attend:
                keep_operands(*args, **(kwargs or {}))
            return function(*args, **(kwargs or {}))

    return Watcher()


def record(arguments: argparse.Namespace, text: str) -> dict[str, Tensor]:
    # These take seconds to import, so bad arguments are reported first.
    import torch
    from transformers import AutoModel, AutoTokenizer
    from transformers.pytorch_utils import Conv1D

    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    tokens = tokenizer(text, return_tensors="pt", verbose=False).input_ids[:, : arguments.tokens]
    model = AutoModel.from_pretrained(arguments.model, dtype=arguments.dtype).eval()
    context = min(
        arguments.context,
        tokenizer.model_max_length,
        getattr(model.config, "max_position_embeddings", arguments.context),
    )
    rows: dict[str, list[Tensor]] = defaultdict(list)

    def keep(name: str, values: Tensor) -> None:
        # Attention's rows are shorter in a short last pass. Zeros change no block's scale.
        missing = rows[name][0].shape[-1] - values.shape[-1] if rows[name] else 0
        rows[name].append(torch.nn.functional.pad(values, (0, missing)).contiguous())

    def keep_input(name: str, _layer: Any, inputs: tuple[Tensor, ...]) -> None:
        keep(name, inputs[0].reshape(-1, inputs[0].shape[-1]))

    for name, layer in model.named_modules():
        if isinstance(layer, torch.nn.Linear | Conv1D):
            layer.register_forward_pre_hook(partial(keep_input, name))
    run = model.get_encoder() if model.config.is_encoder_decoder else model
    with torch.inference_mode(), watch_attention(model, keep) if arguments.attention else nullcontext():
        for window in tokens.split(context, dim=1):
            run(input_ids=window)
    if arguments.attention and not any(name.endswith(".pv.softmax") for name in rows):
        raise ValueError("--attention needs a model that uses torch's scaled_dot_product_attention")
    return {name: torch.cat(rows.pop(name)) for name in list(rows)}


def capture(arguments: argparse.Namespace) -> None:
    text = read_text(arguments.text)
    if not arguments.output.parent.is_dir():
        raise ValueError(f"cannot write {arguments.output}: its folder does not exist")
    model_files = (path for name in MODEL_FILES for path in Path(arguments.model).glob(name))
    for source in (arguments.text, *model_files):
        if arguments.output.exists() and source.exists() and source.samefile(arguments.output):
            raise ValueError(f"{arguments.output} is the text, or a file of the model; give another -o")
    with tempfile.TemporaryDirectory(dir=arguments.output.parent) as folder:
        tensors = record(arguments, text)
        from safetensors.torch import save_file

        unfinished = Path(folder, "activations")
        save_file(tensors, unfinished, metadata={"content": "activations", "model": arguments.model})
        unfinished.replace(arguments.output)
    tokens = max(map(len, tensors.values()), default=0)
    print(f"Recorded {len(tensors)} tensors on {tokens} tokens in {arguments.output}", file=sys.stderr)


def main() -> int:
    try:
        capture(parse_arguments())
    except (ImportError, OSError, ValueError) as error:
        print(f"capture_activations.py: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
