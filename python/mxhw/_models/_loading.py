"""The model and the windows of text, or what to do if they do not suit."""

import argparse
import json
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

from .._command import Warnings
from .._library import Error
from .._text import Text, special_tokens, windows
from ._narrow import can_stay_narrow, keep_narrow
from ._revision import cannot_load

_USUAL_CONTEXT = 512


class Window(NamedTuple):
    tokens: torch.Tensor
    given: int  # how many are not predicted: the tokenizer's start tokens, or else the first

    @property
    def targets(self) -> torch.Tensor:
        return self.tokens[self.given :]


def _load(kind: Any, name: str, **options: Any) -> Any:
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except MemoryError:
        raise
    except Exception as error:  # those of the hub, its HTTP library and the file readers have no common base
        raise cannot_load(name, error) from None


def _not_causal(name: str, reason: str) -> Error:
    return Error(
        f"{name} is not a causal language model: {reason}; give one such as openai-community/gpt2, or "
        "measure this one your own way with mxhw.torch.quantize"
    )


def _quieten() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def _causal(name: str, config: Any) -> Any:
    if getattr(config, "is_encoder_decoder", False):
        raise _not_causal(name, "it has an encoder")
    if type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        raise _not_causal(name, f"its type is {config.model_type}")
    return config


def load_config(name: str, revision: str | None = None) -> Any:
    _quieten()
    if Path(name).is_file():
        raise Error(f"{name} is a file; give the folder that holds the model's config.json and tokenizer")
    return _causal(name, _load(transformers.AutoConfig, name, revision=revision))


def read_config(file: Path) -> Any:
    """From a config.json alone, however an editor has saved it."""
    _quieten()
    try:
        settings = json.loads(file.read_bytes())
    except ValueError as error:
        raise Error(f"{file} is not JSON: {error}") from None
    kind = settings.get("model_type") if isinstance(settings, dict) else None
    if not isinstance(kind, str) or kind not in transformers.CONFIG_MAPPING:
        raise Error(f"{file} has no model_type that transformers {transformers.__version__} knows")
    try:
        config = transformers.CONFIG_MAPPING[kind].from_dict(settings)
    except Exception as error:  # each model checks its settings in its own way
        raise Error(f"{file} is no valid {kind}: {error}") from None
    return _causal(str(file), config)


def position_limit(config: Any) -> int:
    """The most tokens that the model takes, or 0 if it has no limit."""
    own = config.get_text_config()
    return max(int(getattr(own, "max_position_embeddings", None) or getattr(own, "max_seq_len", 0) or 0), 0)


def _context(arguments: argparse.Namespace, config: Any, capacity: int) -> int:
    limit = min(filter(None, (position_limit(config), capacity)), default=arguments.tokens)
    if arguments.context is None:
        return int(min(_USUAL_CONTEXT, limit, arguments.tokens))
    if arguments.context > limit:
        raise Error(f"--context {arguments.context} is past the model's limit; give {limit} or less")
    return int(arguments.context)


def is_quantised(config: Any) -> bool:
    return bool(getattr(config, "quantization_config", None))


def load_tokenizer(name: str, revision: str | None = None) -> Any:
    tokenizer = _load(transformers.AutoTokenizer, name, revision=revision)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise Error(f"{name} has no tokenizer; save one beside the model")
    return tokenizer


def as_windows(tokenizer: Any, tokens: list[int], context: int) -> list[Window]:
    start, _ = special_tokens(tokenizer, tokens)
    return [Window(torch.tensor(each), max(len(start), 1)) for each in windows(tokens, context, start, [])]


def load_windows(
    arguments: argparse.Namespace,
    config: Any,
    tokenizer: Any,
    text: Text,
    warnings: Warnings,
    capacity: int = 0,
) -> list[Window]:
    """`capacity` is that of a compiled model's caches."""
    context = _context(arguments, config, capacity)
    tokens = text.tokens(tokenizer, arguments.tokens)
    if len(tokens) < arguments.tokens:
        raise Error(
            f"{arguments.text} is too short: it has {len(tokens)} tokens, and --tokens is "
            f"{arguments.tokens}; give a longer text, or lower --tokens"
        )
    count = arguments.tokens // context
    if count * context < arguments.tokens:
        warnings.add(
            f"only the first {count * context} tokens are used, as they fill whole windows of {context}"
        )
    return as_windows(tokenizer, tokens, context)[:count]


def logits_of(model: Any, window: Window) -> torch.Tensor:
    """A row for each of the window's targets."""
    return model(input_ids=window.tokens[None], use_cache=False).logits[0, window.given - 1 : -1]


def _looks_ahead(model: Any, window: Window, vocabulary: int) -> bool:
    probe = window.tokens[:4]
    changed = torch.cat([probe[:1], (probe[1:] + 1) % vocabulary])
    with torch.inference_mode():
        first, second = (logits_of(model, Window(tokens, 1))[0] for tokens in (probe, changed))
    # Experts' batches change with the tokens, and so may the last bits of their sums.
    return bool((first - second).abs().max() > 1e-4 * first.abs().max())


def load_model(name: str, windows: list[Window], revision: str | None = None) -> Any:
    """It computes in FP32, whatever its weights are stored in."""

    def load(dtype: Any) -> Any:
        return _load(
            transformers.AutoModelForCausalLM,
            name,
            revision=revision,
            dtype=dtype,
            experts_implementation="eager",  # it suits experts of any size
            output_loading_info=True,
        )

    model, loaded = load("auto")
    if can_stay_narrow(
        model, Path(transformers.utils.cached_file(name, "config.json", revision=revision)).parent
    ):
        keep_narrow(model)
    else:
        del model
        model, loaded = load(torch.float32)
    model.requires_grad_(False)
    if loaded["missing_keys"]:
        raise _not_causal(name, f"its checkpoint lacks {min(loaded['missing_keys'])}")
    vocabulary = model.get_input_embeddings().num_embeddings
    if max(window.tokens.max() for window in windows) >= vocabulary:
        raise Error(
            f"the tokenizer of {name} gives tokens past the model's {vocabulary}; it is another model's"
        )
    if _looks_ahead(model.eval(), windows[0], vocabulary):
        raise _not_causal(name, "its predictions see later tokens")
    return model
