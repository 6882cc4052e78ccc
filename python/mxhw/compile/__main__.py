from .._command import main
from . import _run

main(_run)
