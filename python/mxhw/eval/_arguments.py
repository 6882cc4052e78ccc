"""What can be checked of the command line before torch is loaded."""

import argparse

from .._command import Warnings, check_options, complete_model_options
from .._config import fields_with, flag
from .._library import Error


def complete(arguments: argparse.Namespace) -> None:
    complete_model_options(arguments)
    for name in ("attention", "bases", "calibration"):
        if arguments.weights_only and getattr(arguments, name):
            raise Error(f"--{name} is for activations, which --weights-only leaves as floats")
    if arguments.bases and arguments.calibration:
        raise Error("give only one of --bases and --calibration")
    for options in arguments.config:
        check_options("--config", options)


def warn_of_idle_options(arguments: argparse.Namespace, warnings: Warnings) -> None:
    words = " ".join([*arguments.config, *arguments.layers.values()]).replace("=", " ").split()
    for option in map(flag, fields_with("port_type", "hardware")):
        if option in words:
            warnings.add(f"{option} has no effect on eval")
    for option in map(flag, fields_with("storage_b", "input", "accumulator")):
        if option in words and arguments.weights_only:
            warnings.add(f"{option} has no effect with --weights-only")
