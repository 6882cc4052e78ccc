"""What `mxhw eval` runs. As a script, it puts the package beside it ahead of any other."""

import sys

try:
    from mxhw.eval import _main
except ModuleNotFoundError as error:
    print(
        f"mxhw: eval needs {error.name}, which {sys.executable} lacks; run `make eval-setup` in the "
        "checkout, or `pip install torch transformers`, or set MXHW_PYTHON to a Python that has them",
        file=sys.stderr,
    )
    sys.exit(2)

sys.exit(_main())
