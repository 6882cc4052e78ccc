"""The parts of `mxhw compile` that need torch. The program gives it a request's file, and an answer's."""

import json
import sys
from pathlib import Path
from typing import Any

from .._command import parse, status_after


def _answer(request: dict[str, Any]) -> Any:
    if request["action"] == "trace":
        from ._trace import trace

        return trace(request)
    if request["action"] == "tune":
        from ..tune import _tune

        return _tune(parse("tune", request["words"]))
    from ._host_parts import export

    return export(request)


def _run(words: list[str]) -> int:
    request, answer = map(Path, words)

    def work() -> None:
        answer.write_text(json.dumps(_answer(json.loads(request.read_bytes()))))

    # Progress goes to the user, and the cause of a failure to the program.
    return status_after("compile", work, sys.stdout)
