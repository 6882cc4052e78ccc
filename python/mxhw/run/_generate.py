"""Continues a prompt, always with the likeliest token."""

import argparse
import contextlib
import hashlib
import json
import os
import sys
from collections.abc import Generator, Iterator
from typing import Any

from .._compiled._folder import CompiledFolder, Json
from .._library import Error
from .._models._hollow import predict_only_the_next_token
from .._models._loading import position_limit
from .._progress import Progress
from ._engines import engine_of
from ._host import Host
from ._steps import Steps

_USUAL_TOKENS = 32


def _count(folder: CompiledFolder, config: Any, prompt: list[int], wanted: int | None) -> int:
    """The last new token never enters the caches."""
    capacity = min(folder.capacity, position_limit(config) or folder.capacity)
    room = capacity + 1 - len(prompt)
    if not prompt:
        raise Error("--prompt has no tokens; give it some text")
    if room < (wanted or 1):
        remedy = "; compile the model with a larger --context" if capacity != position_limit(config) else ""
        tokens = f"the prompt's {len(prompt)} tokens and {wanted or 1} more"
        raise Error(f"{tokens} do not fit a context of {capacity}{remedy}")
    return wanted or min(_USUAL_TOKENS, room)


def _end_tokens(config: Any, tokenizer: Any) -> list[int]:
    named = getattr(config.get_text_config(), "eos_token_id", None)
    return [tokenizer.eos_token_id, *(named if isinstance(named, list) else [named])]


class _Printer:
    """Text goes out as it comes. Where progress goes to the same place, each token repeats the line."""

    def __init__(self, tokenizer: Any, arguments: argparse.Namespace) -> None:
        self._tokenizer = tokenizer
        self._is_quiet = arguments.json
        self._repeats = arguments.rtl and os.path.sameopenfile(1, 2)
        self._shown = ""

    def show(self, tokens: list[int], is_last: bool = False) -> None:
        text = self._tokenizer.decode(tokens, skip_special_tokens=True)
        text = text if is_last else text.rstrip("\ufffd")  # a character may take several tokens
        text = "".join(each if each.isprintable() or each.isspace() else "\ufffd" for each in text)
        if self._repeats and text != self._shown and not self._is_quiet:
            print(text, flush=True)
        elif not self._repeats and not self._is_quiet:
            print(text[len(self._shown) :], end="\n" if is_last else "", flush=True)
        self._shown = text


@contextlib.contextmanager
def _progress(steps: Steps, folder: CompiledFolder, label: str, is_shown: bool) -> Iterator[None]:
    with Progress(label, len(folder.steps), "steps") if is_shown else contextlib.nullcontext() as progress:
        steps.after_each = progress.advance if progress else lambda: None
        yield


def _new_tokens(
    folder: CompiledFolder, model: Any, prompt: list[int], count: int, on_rtl: bool
) -> Generator[Json, None, None]:
    new = prompt
    with engine_of(folder, on_rtl) as (memory, run_list):
        steps = Steps(folder, memory, run_list)
        with Host(model, folder, steps) as host:
            for number in range(1, count + 1):
                steps.cycles = 0
                for first in range(0, len(new), folder.most_tokens):
                    with _progress(steps, folder, f"Token {number} of {count}", on_rtl or number == 1):
                        logits = host.logits_after(new[first : first + folder.most_tokens])
                if not logits.isfinite().all():
                    raise Error(f"the logits of token {number} hold a NaN or an infinity")
                new = [int(logits.argmax())]
                digest = hashlib.sha256(logits.contiguous().numpy().tobytes()).hexdigest()
                yield {"token": new[0], "cycles": steps.cycles, "logits_sha256": digest}


def _check_against_the_model(made: list[Json], on_model: Iterator[Json]) -> None:
    for number, (actual, expected) in enumerate(zip(made, on_model, strict=True), 1):
        if actual["logits_sha256"] != expected["logits_sha256"]:
            print(f"The RTL's logits of token {number} differ from the model's.", file=sys.stderr)
            raise SystemExit(1)
    cycles = sum(each["cycles"] for each in made)
    print(f"The RTL's logits equal the model's, bit for bit. It took {cycles:,} cycles.", file=sys.stderr)


def generate(folder: CompiledFolder, arguments: argparse.Namespace) -> None:
    tokenizer, model = folder.load_tokenizer(), folder.load_model()
    predict_only_the_next_token(model)
    prompt = tokenizer(arguments.prompt, verbose=False).input_ids
    count, ends = _count(folder, model.config, prompt, arguments.tokens), _end_tokens(model.config, tokenizer)
    printer, tokens = _Printer(tokenizer, arguments), list(prompt)
    made: list[Json] = []
    with contextlib.closing(_new_tokens(folder, model, prompt, count, arguments.rtl)) as new_tokens:
        for each in new_tokens:
            made.append(each)
            tokens.append(each["token"])
            printer.show(tokens)
            if each["token"] in ends:
                break
    printer.show(tokens, is_last=True)
    if arguments.json:
        report = {
            "engine": "rtl" if arguments.rtl else "model",
            "prompt": prompt,
            "text": tokenizer.decode(tokens, skip_special_tokens=True),
            "tokens": made,
        }
        print(json.dumps(report, indent=2), flush=True)
    if arguments.rtl:
        with contextlib.closing(_new_tokens(folder, model, prompt, len(made), on_rtl=False)) as on_model:
            _check_against_the_model(made, on_model)
