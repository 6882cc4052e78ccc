"""Which commit a name on the hub stands for. This needs no torch."""

from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.utils import disable_progress_bars

from .._library import Error


def cannot_load(name: str, error: Exception) -> Error:
    cause = str(error).strip().partition("\n")[0]
    place = name if Path(name).is_dir() else f"{name}, which is no folder here, from the hub"
    return Error(f"cannot load {place}: {cause}")


def revision_of(name: str) -> str | None:
    """None for a folder. With the hub out of reach, it is the commit that the hub's cache holds."""
    if Path(name).exists():
        return None
    disable_progress_bars()
    try:
        return Path(hf_hub_download(name, "config.json")).parent.name
    except Exception as error:  # those of the hub and its HTTP library have no common base
        raise cannot_load(name, error) from None
