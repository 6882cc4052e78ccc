"""Usage: run_command.py COMMAND WORD...

What the program runs for a command that is written in Python. As a script, it puts the package beside it
ahead of any other.
"""

import runpy
import sys

command = sys.argv.pop(1)
try:
    import numpy  # noqa: F401 (the package cannot load without it, and reports any other that it lacks)
except ModuleNotFoundError:
    print(
        f"mxhw: {command} needs numpy, which {sys.executable} lacks; run `make eval-setup` in the "
        "checkout, or `pip install torch transformers`, or set MXHW_PYTHON to a Python that has them",
        file=sys.stderr,
    )
    sys.exit(2)

runpy.run_module(f"mxhw.{command}")
