"""The tuned folder of docs/reference/tune.md. Each matrix is stored as it is done, so a tuning can go on."""

import contextlib
import dataclasses
import fcntl
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._config import Config
from .._library import Error, version
from .._packed import PackedFile, packed_bytes

if TYPE_CHECKING:
    import torch

    from ..torch._stored import StoredMatrix

_VERSION = 1
_INDEX = "tuning.json"
_ENTRY_KEY = "mxhw.tuned"


@dataclasses.dataclass
class Plan:
    """All that decides a tuning."""

    model: str
    revision: str | None
    text: str
    tokens: int
    context: int
    tokens_hash: str
    options: str
    layers: dict[str, str]
    include: list[str]
    exclude: list[str]
    steps: list[str]


def is_tuned(name: str) -> bool:
    return (Path(name) / _INDEX).is_file()


def _read_index(folder: Path) -> tuple[Plan, dict[str, Any]]:
    try:
        document = json.loads((folder / _INDEX).read_bytes())
        if document["version"] > _VERSION:
            raise Error(f"{folder} is a tuned folder of version {document['version']}; upgrade mxhw")
        return Plan(**document["plan"]), document
    except Error:
        raise
    except (ValueError, KeyError, TypeError):
        raise Error(f"{folder / _INDEX} is damaged, or is not from `mxhw tune`") from None


def source_of(name: str) -> str:
    """The model that a tuned folder came from, or else the name itself."""
    return _read_index(Path(name))[0].model if is_tuned(name) else name


def check_place(folder: Path) -> None:
    if folder.exists() and not is_tuned(str(folder)):
        if not folder.is_dir():
            raise Error(f"-o {folder} is a file; name a folder")
        if any(each.name != f".{_INDEX}.part" for each in folder.iterdir()):
            raise Error(f"-o {folder} holds other files; name a new or empty folder")


def _write(path: Path, content: bytes) -> None:
    part = path.with_name(f".{path.name}.part")
    with part.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    part.replace(path)


class TunedFolder:
    def __init__(self, path: Path, plan: Plan) -> None:
        self.path = path
        self.plan = plan
        self.entries: list[dict[str, Any]] = []
        self.attention: dict[str, dict[str, Any]] = {}  # each operand's base and g
        self._numbers: dict[tuple[str, str], int] = {}

    @classmethod
    def open(cls, path: Path) -> "TunedFolder":
        plan, document = _read_index(path)
        if not document.get("layers"):
            raise Error(f"the tuning of {path} is not finished; run the same `mxhw tune` again")
        folder = cls(path, plan)
        try:
            folder.attention = document["attention"]
            for entry in document["layers"]:
                folder._note(entry)
        except (KeyError, TypeError):
            raise Error(f"{path / _INDEX} is damaged") from None
        return folder

    @classmethod
    @contextlib.contextmanager
    def writing(cls, path: Path, plan: Plan) -> Iterator["TunedFolder"]:
        """With whatever the same tuning has stored there already."""
        path.mkdir(parents=True, exist_ok=True)
        lock = os.open(path, os.O_RDONLY)
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Error(f"another `mxhw tune` is writing {path}") from None
            folder = cls(path, plan)
            folder._take_over()
            yield folder
        finally:
            os.close(lock)

    def _take_over(self) -> None:
        if is_tuned(str(self.path)):
            earlier = vars(_read_index(self.path)[0]) | {
                "text": self.plan.text
            }  # its tokens count, not its name
            if changed := [name for name, value in vars(self.plan).items() if earlier[name] != value]:
                what = "text" if changed[0] == "tokens_hash" else changed[0]
                raise Error(
                    f"-o {self.path} holds another tuning, which differs in its {what}; "
                    "delete it, or name another folder"
                )
        while self._file(len(self.entries)).exists():
            self._note(json.loads(PackedFile(self._file(len(self.entries))).metadata[_ENTRY_KEY]))

    def _file(self, number: int) -> Path:
        return self.path / "layers" / f"{number:05}.safetensors"

    def _note(self, entry: dict[str, Any]) -> None:
        self._numbers[entry["parameter"], entry["fingerprint"]] = len(self.entries)
        self.entries.append(entry)

    def _write_index(self, **results: Any) -> None:
        document = {"version": _VERSION, "mxhw": version(), "plan": vars(self.plan), **results}
        _write(self.path / _INDEX, json.dumps(document, indent=1).encode() + b"\n")

    def has(self, parameter: str, fingerprint: str) -> bool:
        return (parameter, fingerprint) in self._numbers

    def add(self, entry: dict[str, Any], matrix: "StoredMatrix", axis: int) -> None:
        if not is_tuned(str(self.path)):
            self._write_index()
        name, entry = entry["name"], entry | {"inputs": matrix.inputs}
        if any(other["name"] == name for other in self.entries):
            raise Error(f"{name} has changed in the model since {self.path} was begun; delete that folder")
        vectors = {"offset": matrix.offset, "gain": matrix.gain, "bias": matrix.bias}
        others = {f"{name}.mx_{part}": each for part, each in vectors.items() if each is not None}
        self._file(0).parent.mkdir(exist_ok=True)
        _write(
            self._file(len(self.entries)),
            packed_bytes(name, matrix.weights, axis, others, {_ENTRY_KEY: json.dumps(entry)}),
        )
        self._note(entry)

    def finish(self) -> None:
        self._write_index(attention=self.attention, layers=self.entries)

    def find(self, parameter: str, weights: "torch.Tensor") -> list["StoredMatrix"]:
        from ..torch._stored import StoredMatrix, fingerprint

        number = self._numbers.get((parameter, fingerprint(weights)))
        if number is None and any(parameter == known for known, _ in self._numbers):
            raise Error(
                f"{parameter} is not what {self.path} was tuned from, so the model has changed; tune it again"
            )
        if number is None:
            raise Error(f"{self.path} holds no tuning of {parameter}; exclude it, or tune again with it")
        file, entry = PackedFile(self._file(number)), self.entries[number]
        if entry["name"] not in file.entries:
            raise Error(f"{self._file(number)} lacks {entry['name']}; tune the model again")
        offset, gain, bias = (file.array(f"{entry['name']}.mx_{part}") for part in ("offset", "gain", "bias"))
        return [
            StoredMatrix(
                file.matrices(entry["name"])[0],
                entry["inputs"],
                offset,
                gain,
                bias,
                Config.parse(entry["options"]),
            )
        ]
