"""`mxhw eval`, which is also `python -m mxhw.eval`. Its interface is the command line."""

import os
import signal
import sys

from .._library import Error
from ._arguments import parse_arguments, read_text, warn_of_idle_options
from ._report import report_json, report_text


def _evaluate(words: list[str]) -> None:
    arguments = parse_arguments(words)
    text = read_text(arguments.text)
    try:  # this takes seconds, so bad arguments are reported first
        from ._measure import evaluate
    except ModuleNotFoundError as error:
        raise Error(
            f"eval needs {error.name}, which {sys.executable} lacks; run `make eval-setup` in the checkout, "
            "or `pip install torch transformers`, or set MXHW_PYTHON to a Python that has them"
        ) from None
    warn_of_idle_options(arguments)
    evaluation = evaluate(arguments, text)
    print(report_json(evaluation) if arguments.json else report_text(evaluation), flush=True)


def _run(words: list[str]) -> int:
    try:
        _evaluate(words)
    except MemoryError:
        print("mxhw: out of memory", file=sys.stderr)
    except (Error, OSError) as error:
        print(f"mxhw: {' '.join(str(error).split())}", file=sys.stderr)
    else:
        return 0
    return 2


def _main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Torch's idle threads would spin on the cores that the MAC's threads need.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # transformers imports torchao if it is there, slowly and with warnings, though only for quantised models.
    sys.modules["torchao"] = None  # type: ignore[assignment]
    return _run(sys.argv[1:])
