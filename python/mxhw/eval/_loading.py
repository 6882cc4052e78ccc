"""The model and the windows of text, or what to do if they do not suit."""

import argparse
from pathlib import Path
from typing import Any

import torch
import transformers

from .._library import Error
from ._arguments import warn

_USUAL_CONTEXT = 512


def _load(kind: Any, name: str, **options: Any) -> Any:
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except MemoryError:
        raise
    except Exception as error:  # those of the hub, its HTTP library and the file readers have no common base
        cause = str(error).strip().partition("\n")[0]
        place = name if Path(name).is_dir() else f"{name}, which is no folder here, from the hub"
        raise Error(f"cannot load {place}: {cause}") from None


def _not_causal(name: str, reason: str) -> Error:
    return Error(
        f"{name} is not a causal language model: {reason}; give one such as openai-community/gpt2, or "
        "measure this one your own way with mxhw.torch.quantize"
    )


def load_config(name: str) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if Path(name).is_file():
        raise Error(f"{name} is a file; give the folder that holds the model's config.json and tokenizer")
    config = _load(transformers.AutoConfig, name)
    if getattr(config, "is_encoder_decoder", False):
        raise _not_causal(name, "it has an encoder")
    if type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        raise _not_causal(name, f"its type is {config.model_type}")
    if getattr(config, "quantization_config", None):
        raise Error(f"{name} is quantised already; give the float model, which is eval's reference")
    return config


def _context(arguments: argparse.Namespace, config: Any) -> int:
    text_config = config.get_text_config()
    limit = getattr(text_config, "max_position_embeddings", None) or getattr(text_config, "max_seq_len", 0)
    if limit <= 0:
        limit = arguments.tokens
    if arguments.context is None:
        return int(min(_USUAL_CONTEXT, limit, arguments.tokens))
    if arguments.context > limit:
        raise Error(f"--context {arguments.context} is past the model's limit; give {limit} or less")
    return int(arguments.context)


def load_windows(arguments: argparse.Namespace, config: Any, text: str) -> torch.Tensor:
    """Token numbers, a row for each window."""
    context = _context(arguments, config)
    tokenizer = _load(transformers.AutoTokenizer, arguments.model)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise Error(f"{arguments.model} has no tokenizer; save one beside the model")
    tokens = tokenizer(text, add_special_tokens=False, verbose=False).input_ids
    if len(tokens) < arguments.tokens:
        raise Error(
            f"{arguments.text} is too short: it has {len(tokens)} tokens, and --tokens is "
            f"{arguments.tokens}; give a longer text, or lower --tokens"
        )
    whole = arguments.tokens // context * context
    if whole < arguments.tokens:
        warn(f"only the first {whole} tokens are used, as they fill whole windows of {context}")
    return torch.tensor(tokens[:whole]).reshape(-1, context)


def logits_of(model: Any, window: torch.Tensor) -> torch.Tensor:
    """A row for each token that has another after it."""
    return model(input_ids=window[None], use_cache=False).logits[0, :-1]


def _looks_ahead(model: Any, window: torch.Tensor, vocabulary: int) -> bool:
    probe = window[:4]
    changed = torch.cat([probe[:1], (probe[1:] + 1) % vocabulary])
    with torch.inference_mode():
        first, second = (logits_of(model, tokens)[0] for tokens in (probe, changed))
    # Experts' batches change with the tokens, and so may the last bits of their sums.
    return bool((first - second).abs().max() > 1e-4 * first.abs().max())


def load_model(name: str, windows: torch.Tensor) -> Any:
    model, loaded = _load(
        transformers.AutoModelForCausalLM,
        name,
        dtype=torch.float32,
        experts_implementation="eager",  # the others hide the experts' products in one call
        output_loading_info=True,
    )
    if loaded["missing_keys"]:
        raise _not_causal(name, f"its checkpoint lacks {min(loaded['missing_keys'])}")
    vocabulary = model.get_input_embeddings().num_embeddings
    if windows.max() >= vocabulary:
        raise Error(
            f"the tokenizer of {name} gives tokens past the model's {vocabulary}; it is another model's"
        )
    if _looks_ahead(model.eval(), windows[0], vocabulary):
        raise _not_causal(name, "its predictions see later tokens")
    return model
