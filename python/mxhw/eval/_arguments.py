"""What can be checked of the command line before torch is loaded."""

import argparse
import os

from .._command import Warnings
from .._config import Config, fields_with, flag
from .._library import Error


def _check_options(option: str, options: str) -> None:
    try:
        Config.parse(options)
    except Error as error:
        raise Error(f"in {option} {options!r}: {error}") from None


def complete(arguments: argparse.Namespace) -> None:
    """Checks them together, and adds `layers` and the defaults that are not constants."""
    arguments.jobs = arguments.jobs or len(os.sched_getaffinity(0))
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


def warn_of_idle_options(arguments: argparse.Namespace, warnings: Warnings) -> None:
    words = " ".join([*arguments.config, *arguments.layers.values()]).replace("=", " ").split()
    for option in map(flag, fields_with("port_type", "hardware")):
        if option in words:
            warnings.add(f"{option} has no effect on eval")
    for option in map(flag, fields_with("storage_b", "accumulator")):
        if option in words and arguments.weights_only:
            warnings.add(f"{option} has no effect with --weights-only")
