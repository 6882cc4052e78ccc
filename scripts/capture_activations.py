#!/usr/bin/env python3
"""Record the inputs of a model's linear layers on a text, as safetensors that `mxhw analyze` reads.

Each layer gives one tensor, named after it, with a row for each token; a stack of experts has a row for each
token that it is sent. Needs torch and transformers, and mxhw built or installed.

With --attention, each attention layer gives four more. The last axis is the one summed over:
  NAME.qk.query, NAME.qk.key   [tokens, heads, head size]
  NAME.pv.softmax              [tokens, heads, tokens of a pass]
  NAME.pv.value                [passes, heads * head size, tokens of a pass]

Example: capture_activations.py openai-community/gpt2 sample.txt -o activations.safetensors
"""

import argparse
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The package that goes with this script: a checkout's, or an installation's.
sys.path[:0] = [str(HERE.parent / "build/python"), str(HERE.parent.parent / "lib/mxhw/python")]

MODEL_FILES = ("model*.safetensors", "*.bin", "*.json", "*.txt", "*.model")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", help="a Hugging Face name or a local folder")
    parser.add_argument("text", type=Path, help="a UTF-8 text file")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the safetensors file to write")
    parser.add_argument(
        "--tokens", type=positive, default=2048, help="record at most this many (%(default)s)"
    )
    parser.add_argument("--context", type=positive, default=1024, help="tokens in one pass (%(default)s)")
    parser.add_argument(
        "--dtype",
        choices=["float32", "bfloat16", "float16"],
        default="float32",
        help="the type to run and record in (%(default)s)",
    )
    parser.add_argument(
        "--attention", action="store_true", help="record Q, K, V and the softmax's output too"
    )
    return parser.parse_args()


def capture(arguments: argparse.Namespace) -> None:
    from mxhw._text import Text

    if not arguments.output.parent.is_dir():
        raise ValueError(f"cannot write {arguments.output}: its folder does not exist")
    model_files = (path for name in MODEL_FILES for path in Path(arguments.model).glob(name))
    for source in (arguments.text, *model_files):
        if arguments.output.exists() and source.exists() and source.samefile(arguments.output):
            raise ValueError(f"{arguments.output} is the text, or a file of the model; give another -o")
    with Text(arguments.text) as text, tempfile.TemporaryDirectory(dir=arguments.output.parent) as folder:
        # These take seconds to import, so bad arguments are reported first.
        from safetensors.torch import save_file

        from mxhw.eval._capture import record

        tensors, tokens = record(arguments, text)
        unfinished = Path(folder, "activations")
        save_file(tensors, unfinished, metadata={"content": "activations", "model": arguments.model})
        unfinished.replace(arguments.output)
    print(f"Recorded {len(tensors)} tensors on {tokens} tokens in {arguments.output}", file=sys.stderr)


def main() -> int:
    try:
        capture(parse_arguments())
    except (ImportError, OSError, ValueError) as error:
        print(f"capture_activations.py: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
