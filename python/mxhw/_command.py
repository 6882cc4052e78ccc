"""What the commands written in Python share.

commands/NAME.json declares the command NAME, for the program and for this package. The program's help
lists its `main_options` first. With `takes_config`, it has the options that decide a model's results, which
it gets as one text, `options`. Its `parameters` have:

    name      "MODEL" for a positional, or "--word"
    help
    takes     the placeholder of an option's value; a switch has none
    least     for an integer, its least value
    default, required, repeats, letter
"""

import argparse
import json
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TextIO

from ._config import Config, flag, result_fields
from ._library import Error


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Error(f"{message}; see mxhw {self.prog.rpartition('.')[2]} --help")


class _ConfigOption(argparse.Action):
    def __call__(
        self, _parser: Any, found: argparse.Namespace, value: Any, option: str | None = None
    ) -> None:
        found.options += f" {option}={value}"


def parse(command: str, words: list[str]) -> argparse.Namespace:
    declared = json.loads((Path(__file__).with_name("commands") / f"{command}.json").read_bytes())
    parser = _Parser(prog=f"python -m mxhw.{command}", description=declared["summary"], allow_abbrev=False)
    bounds = {}
    for each in declared["parameters"]:
        name, purpose = each["name"], each["help"] + (" (%(default)s)" if "default" in each else "")
        names = [each["letter"], name] if "letter" in each else [name]
        if not name.startswith("--"):
            parser.add_argument(name.lower(), metavar=name, help=purpose)
        elif "takes" not in each:
            parser.add_argument(*names, action="store_true", help=purpose)
        else:
            option = parser.add_argument(
                *names,
                action="append" if each.get("repeats") else "store",
                default=[] if each.get("repeats") else each.get("default"),
                type=int if "least" in each else str,
                required=each.get("required", False),
                metavar=each["takes"],
                help=purpose,
            )
            if "least" in each:
                bounds[option.dest] = name, each["least"]
    parser.set_defaults(options="")
    for field in ("preset", *result_fields()) if declared.get("takes_config") else ():
        is_switch = isinstance(getattr(Config, field, None), bool)
        parser.add_argument(
            flag(field),
            action=_ConfigOption,
            nargs="?" if is_switch else None,
            const="true" if is_switch else None,
            default=argparse.SUPPRESS,
        )
    arguments = parser.parse_args(words)
    for key, (name, least) in bounds.items():
        if (value := getattr(arguments, key)) is not None and value < least:
            raise Error(f"{name} must be at least {least}, not {value}")
    return arguments


def check_options(option: str, options: str) -> None:
    try:
        Config.parse(options)
    except Error as error:
        raise Error(f"in {option} {options!r}: {error}") from None


def complete_model_options(arguments: argparse.Namespace) -> None:
    """Checks the options of every command that runs a model, and adds `layers` and the number of jobs."""
    arguments.jobs = arguments.jobs or len(os.sched_getaffinity(0))
    if arguments.context is not None and arguments.context > arguments.tokens:
        raise Error(f"--tokens {arguments.tokens} does not fill one window of --context {arguments.context}")
    arguments.layers = {}
    for rule in arguments.layer:
        pattern, equals, options = rule.partition("=")
        if not equals or pattern.startswith("-"):
            raise Error(f"--layer takes PATTERN=OPTIONS, such as 'mlp=--format mxfp8', not {rule!r}")
        check_options("--layer", options)
        arguments.layers.pop(pattern.strip(), None)  # the last counts, so its place matters
        arguments.layers[pattern.strip()] = options


class Warnings:
    """Each is printed as it arises, and kept for the report."""

    def __init__(self) -> None:
        self.sentences: list[str] = []

    def add(self, sentence: str) -> None:
        self.sentences.append(sentence)
        print(f"mxhw: warning: {sentence}", file=sys.stderr)


def status_after(command: str, work: Callable[[], None], errors: TextIO) -> int:
    try:
        work()
    except ModuleNotFoundError as error:
        message = (
            f"{command} needs {error.name}, which {sys.executable} lacks; run `make eval-setup` in the "
            "checkout, or `pip install torch transformers`, or set MXHW_PYTHON to a Python that has them"
        )
    except MemoryError:
        message = "out of memory"
    except (Error, OSError) as error:
        message = " ".join(str(error).split())
    else:
        return 0
    print(f"mxhw: {message}", file=errors, flush=True)
    return 2


def status_of(command: str, work: Callable[[argparse.Namespace], None], words: list[str]) -> int:
    return status_after(command, lambda: work(parse(command, words)), sys.stderr)


def main(run: Callable[[list[str]], int]) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Torch's idle threads would spin on the cores that the MAC's threads need.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # Large tensors come and go, and each small page of a new one would cost a fault.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # transformers imports torchao if it is there, slowly and with warnings, though only for quantised models.
    sys.modules["torchao"] = None  # type: ignore[assignment]
    sys.exit(run(sys.argv[1:]))
