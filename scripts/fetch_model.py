#!/usr/bin/env python3
"""Print the local path of a model, given a Hugging Face name or a path that exists already.

A model is fetched into the Hugging Face cache, where its folder is named after its revision. One that has
only PyTorch pickles is converted to safetensors, which needs torch.

Example: build/mxhw analyze "$(scripts/fetch_model.py openai-community/gpt2)"
"""

import argparse
import glob
import json
import shutil
import sys
from pathlib import Path

from huggingface_hub import constants, snapshot_download

CONFIG_AND_TOKENIZER = ["*.json", "merges.txt", "vocab.txt", "*.model"]


class FetchError(Exception):
    """A model cannot be had. The message is one line."""


def download(name: str, patterns: list[str]) -> Path:
    try:
        # Subfolders hold the same weights in other runtimes' forms.
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns=["*/*"]))
    except Exception as error:  # The client's errors, and its HTTP library's, have no common base.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise FetchError(f"{name} is not a local path, and fetching it failed: {cause}") from error


def indexed_shards(snapshot: Path) -> list[str]:
    index = snapshot / "model.safetensors.index.json"
    try:
        homes = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else []
    except (ValueError, KeyError) as error:
        raise FetchError(f"{index} is not a shard index: {error}") from error
    return sorted({glob.escape(home) for home in homes})


def convert_pickles(snapshot: Path, folder: Path) -> None:
    try:
        import torch
        from safetensors.torch import save_file
    except ImportError as error:
        raise FetchError(
            f"converting {snapshot} to safetensors needs {error.name}: pip install it"
        ) from error

    tensors = {}
    for shard in sorted(snapshot.glob("pytorch_model*.bin")):
        tensors.update(torch.load(shard, map_location="cpu", weights_only=True))
    if not tensors:
        raise FetchError(f"{snapshot} has neither safetensors nor PyTorch weights")
    partial = folder.with_suffix(".partial")
    shutil.copytree(snapshot, partial, ignore=shutil.ignore_patterns("pytorch_model*"), dirs_exist_ok=True)
    # Tied weights share their storage, which safetensors refuses.
    copies = {name: tensor.contiguous().clone() for name, tensor in tensors.items()}
    save_file(copies, partial / "model.safetensors", metadata={"format": "pt"})
    partial.rename(folder)


def fetch(model: str) -> Path:
    if Path(model).exists():
        return Path(model)
    snapshot = download(model, CONFIG_AND_TOKENIZER)
    # A repository may hold its weights several times over, so only the first form that it has is fetched.
    for patterns in (
        ["model.safetensors"],
        indexed_shards(snapshot),
        ["model-*.safetensors"],
        ["*.safetensors"],
    ):
        if patterns:
            snapshot = download(model, patterns)
            if all(any(snapshot.glob(pattern)) for pattern in patterns):
                return snapshot
    converted = Path(constants.HF_ASSETS_CACHE, "mxhw", model, snapshot.name)
    if not converted.exists():
        convert_pickles(download(model, ["pytorch_model*.bin"]), converted)
    return converted


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", help="a Hugging Face name, or a local file or folder")
    try:
        print(fetch(parser.parse_args().model))
    except FetchError as error:
        print(f"fetch_model.py: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
