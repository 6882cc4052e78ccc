"""The command line, and what can be checked before torch is loaded."""

import argparse
import os
import sys
from pathlib import Path
from typing import NoReturn

from .._config import Config
from .._library import Error

_HARDWARE_OPTIONS = (
    "--in-type",
    "--out-type",
    "--stages",
    "--rows",
    "--cols",
    "--ports",
    "--interleave",
    "--handshake",
    "--reset",
    "--double-buffer",
    "--double-rate",
    "--clock-gating",
    "--idle-gating",
    "--zero-gating",
    "--mapping",
)
_PRODUCT_OPTIONS = ("--format-b", "--scale-bits-b", "--scale-mantissa-b", "--acc", "--max-blocks")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Error(f"{message}; see mxhw eval --help")


def _parser() -> _Parser:
    parser = _Parser(
        prog="python -m mxhw.eval",
        description="Measure a language model's quality under each arithmetic",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("model", metavar="MODEL", help="a causal language model: a Hugging Face name, or a folder")
    add("--text", metavar="FILE", type=Path, required=True, help="the UTF-8 text to predict")
    add("--tokens", metavar="N", type=int, default=2048, help="how many of its tokens (%(default)s)")
    add("--context", metavar="N", type=int, help="tokens in a window (512, or fewer if need be)")
    add("--config", metavar="OPTIONS", action="append", help="an arithmetic; may be repeated (MXFP4)")
    add("--weights-only", action="store_true", help="leave activations as floats")
    add("--attention", action="store_true", help="quantise attention's two products too")
    for name, placeholder, purpose in (
        ("--bases", "FILE", "give activations these calibrated bases"),
        ("--layer", "PATTERN=OPTIONS", "give the layers that match an arithmetic of their own"),
        ("--include", "PATTERN", "quantise only the layers that match"),
        ("--exclude", "PATTERN", "leave the layers that match in FP32"),
    ):
        add(name, metavar=placeholder, action="append", default=[], help=f"{purpose}; may be repeated")
    add("--by-layer", action="store_true", help="also find each layer's share of the loss")
    add("-j", "--jobs", metavar="N", type=int, default=len(os.sched_getaffinity(0)), help="threads")
    add("--json", action="store_true", help="print the result as JSON")
    return parser


def _check_options(option: str, options: str) -> None:
    try:
        Config.parse(options)
    except Error as error:
        raise Error(f"in {option} {options!r}: {error}") from None


def parse_arguments(words: list[str]) -> argparse.Namespace:
    arguments = _parser().parse_args(words)
    for name, least in (("tokens", 2), ("context", 2), ("jobs", 1)):
        value = getattr(arguments, name)
        if value is not None and value < least:
            raise Error(f"--{name} must be at least {least}, not {value}")
    if arguments.context is not None and arguments.context > arguments.tokens:
        raise Error(f"--tokens {arguments.tokens} does not fill one window of --context {arguments.context}")
    for name in ("attention", "bases"):
        if arguments.weights_only and getattr(arguments, name):
            raise Error(f"--{name} is for activations, which --weights-only leaves as floats")

    arguments.config = arguments.config or ["--format mxfp4"]
    for options in arguments.config:
        _check_options("--config", options)
    arguments.layers = {}
    for rule in arguments.layer:
        pattern, equals, options = rule.partition("=")
        if not equals or pattern.startswith("-"):
            raise Error(f"--layer takes PATTERN=OPTIONS, such as 'mlp=--format mxfp8', not {rule!r}")
        _check_options("--layer", options)
        arguments.layers.pop(pattern.strip(), None)  # the last counts, so its place matters
        arguments.layers[pattern.strip()] = options
    return arguments


def warn(message: str) -> None:
    print(f"mxhw: warning: {message}", file=sys.stderr)


def warn_of_idle_options(arguments: argparse.Namespace) -> None:
    words = " ".join([*arguments.config, *arguments.layers.values()]).replace("=", " ").split()
    for option in _HARDWARE_OPTIONS:
        if option in words:
            warn(f"{option} has no effect on eval")
    for option in _PRODUCT_OPTIONS:
        if option in words and arguments.weights_only:
            warn(f"{option} has no effect with --weights-only")


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise Error(f"{path} is not UTF-8 at byte {error.start}; save it as UTF-8") from None
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
    if "\0" in text:
        raise Error(f"{path} has zero bytes, as UTF-16 has; save it as UTF-8")
    if not text.strip():
        raise Error(f"{path} holds no text")
    return text
