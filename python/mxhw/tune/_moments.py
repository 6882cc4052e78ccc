"""The means and second moments of a layer's inputs."""

import torch
from torch import Tensor

_STRIP = 256


def _gram(rows: Tensor) -> Tensor:
    """Each strip is multiplied only up to the diagonal, which halves the work."""
    size = rows.shape[1]
    gram = rows.new_empty(size, size)
    for first in range(0, size, _STRIP):
        strip = slice(first, first + _STRIP)
        gram[strip, first:] = product = rows[:, strip].T @ rows[:, first:]
        gram[first:, strip] = product.T
    return gram


class Moments:
    """Of [tokens, channels]. Each window's first token is kept apart, for a layer to weigh as it needs."""

    def __init__(self, rows: Tensor, starts: slice) -> None:
        self.rows = rows
        self._starts = rows[starts]
        self._is_other = torch.ones(len(rows), dtype=torch.bool)
        self._is_other[starts] = False
        self._others = len(rows) - len(self._starts)
        self._mean = (rows.sum(0) - self._starts.sum(0)) / self._others
        centred = rows - self._mean
        centred[starts] = 0
        self._scatter = _gram(centred)

    def _total(self, start_weight: float) -> float:
        return self._others + start_weight * len(self._starts)

    def sample(self, count: int, start_weight: float) -> tuple[Tensor, Tensor]:
        """Some of the rows, and as how many tokens each counts."""
        others = self.rows[self._is_other.nonzero()[:: max(self._others // count, 1), 0]]
        counts = [self._others / len(others)] * len(others) + [start_weight] * len(self._starts)
        return torch.cat([others, self._starts]), torch.tensor(counts, dtype=torch.float32)

    def mean(self, start_weight: float) -> Tensor:
        return self._mean + (self._starts - self._mean).sum(0) * (start_weight / self._total(start_weight))

    def _apart(self, offset: Tensor, start_weight: float) -> Tensor:
        """The rows that the scatter about the others' mean leaves out."""
        return torch.cat(
            [(self._starts - offset) * start_weight**0.5, (self._mean - offset)[None] * self._others**0.5]
        )

    def mean_squares(self, offset: Tensor, start_weight: float) -> Tensor:
        return (self._scatter.diagonal() + self._apart(offset, start_weight).square().sum(0)) / self._total(
            start_weight
        )

    def second(self, offset: Tensor, start_weight: float) -> Tensor:
        """The matrix whose diagonal is `mean_squares`."""
        apart, share = self._apart(offset, start_weight), 1 / self._total(start_weight)
        return torch.addmm(self._scatter, apart.T, apart, beta=share, alpha=share)
