"""The start of a text as windows of tokens. No more of the file is read than those tokens need."""

import codecs
import io
from os import PathLike
from typing import Any

from ._library import Error

_FIRST_BYTES = 1 << 14


class Text:
    """A UTF-8 file or pipe. A fault near its start is reported at once, before any model is loaded."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = path
        try:
            self._file = open(path, "rb")  # noqa: SIM115
        except OSError as error:
            raise Error(f"cannot read {path}: {error.strerror}") from None
        self._bytes = b""
        self._is_whole = False

    def __enter__(self) -> "Text":
        self._read_more()
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def _read_more(self) -> None:
        wanted = max(len(self._bytes), _FIRST_BYTES)
        more = self._file.read(wanted)
        self._bytes += more
        self._is_whole = len(more) < wanted
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), translate=True)
        try:
            self._start = decoder.decode(self._bytes, final=self._is_whole)
        except UnicodeDecodeError as error:
            raise Error(f"{self.path} is not UTF-8 at byte {error.start}; save it as UTF-8") from None
        if "\0" in self._start:
            raise Error(f"{self.path} has zero bytes, as UTF-16 has; save it as UTF-8")
        if self._is_whole and not self._start.strip():
            raise Error(f"{self.path} holds no text")

    def tokens(self, tokenizer: Any, count: int) -> list[int]:
        """The first `count` tokens of the whole text, or all that it has, with no special ones."""
        earlier: list[int] = []
        while True:
            tokens: list[int] = tokenizer(self._start, add_special_tokens=False, verbose=False).input_ids
            # A cut changes the tokens near it, so they count once twice as much text has left them alone.
            if self._is_whole or (len(earlier) > count and earlier[:count] == tokens[:count]):
                return tokens[:count]
            earlier = tokens
            self._read_more()


def special_tokens(tokenizer: Any, sample: list[int]) -> tuple[list[int], list[int]]:
    """Those that the tokenizer puts before any text, and after it. `sample` is some text's tokens."""
    words = tokenizer.decode(sample[:16])
    plain, framed = (tokenizer(words, add_special_tokens=adds).input_ids for adds in (False, True))
    starts = [at for at in range(len(framed) - len(plain) + 1) if framed[at : at + len(plain)] == plain]
    if not starts:
        raise Error("the tokenizer's special tokens do not stand before and after the text")
    return framed[: starts[-1]], framed[starts[-1] + len(plain) :]


def windows(tokens: list[int], context: int, before: list[int], after: list[int]) -> list[list[int]]:
    """Each has `context` tokens, the special ones among them, but for a last one that may be shorter."""
    step = context - len(before) - len(after)
    if step < 1:
        raise Error(f"the tokenizer's special tokens fill a window of {context}; raise --context")
    return [before + tokens[start : start + step] + after for start in range(0, len(tokens), step)]
