"""Torch's recurrent layers, which it runs as one call, restated a step at a time over `linear`."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ._products import Find, linear

State = list[Tensor]  # the hidden state, and then an LSTM's cell
Gates = Callable[
    [Tensor, Tensor, State], State
]  # from the input's product, the hidden state's, and the state


def lstm(from_input: Tensor, from_hidden: Tensor, state: State) -> State:
    admit, forget, candidate, emit = (from_input + from_hidden).chunk(4, -1)
    cell = forget.sigmoid() * state[1] + admit.sigmoid() * candidate.tanh()
    return [emit.sigmoid() * cell.tanh(), cell]


def gru(from_input: Tensor, from_hidden: Tensor, state: State) -> State:
    inputs, hiddens = from_input.chunk(3, -1), from_hidden.chunk(3, -1)
    reset, keep = ((inputs[gate] + hiddens[gate]).sigmoid() for gate in range(2))
    candidate = (inputs[2] + reset * hiddens[2]).tanh()
    return [candidate + keep * (state[0] - candidate)]


def rnn_tanh(from_input: Tensor, from_hidden: Tensor, _state: State) -> State:
    return [(from_input + from_hidden).tanh()]


def rnn_relu(from_input: Tensor, from_hidden: Tensor, _state: State) -> State:
    return [(from_input + from_hidden).relu()]


def _linear(find: Find, inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    result = linear(find, inputs, weight, bias)
    return functional.linear(inputs, weight, bias) if result is None else result


def _listed(hx: Tensor | Sequence[Tensor]) -> State:
    return [hx] if isinstance(hx, Tensor) else list(hx)


def cell(
    gates: Gates,
    find: Find,
    input: Tensor,
    hx: Any,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Any:
    if not (find(w_ih) or find(w_hh)):
        return None
    state = _listed(hx)
    state = gates(_linear(find, input, w_ih, b_ih), _linear(find, state[0], w_hh, b_hh), state)
    return state[0] if isinstance(hx, Tensor) else tuple(state)


def _scan(
    gates: Gates,
    find: Find,
    rows: Tensor,
    sizes: list[int],
    state: State,
    weights: list[Any],
    is_backward: bool,
) -> tuple[Tensor, State]:
    """One layer in one direction. Step t has the first sizes[t] sequences."""
    w_ih, w_hh, b_ih, b_hh, *projection = weights
    order = slice(None, None, -1 if is_backward else 1)
    outputs = []
    for from_input in _linear(find, rows, w_ih, b_ih).split(sizes)[order]:
        live = [part[: len(from_input)] for part in state]
        live = gates(from_input, _linear(find, live[0], w_hh, b_hh), live)
        if projection:
            live[0] = _linear(find, live[0], projection[0])
        outputs.append(live[0])
        state = [torch.cat([new, old[len(new) :]]) for new, old in zip(live, state, strict=True)]
    return torch.cat(outputs[order]), state


def layers(gates: Gates, find: Find, input: Tensor, *arguments: Any) -> Any:
    is_packed = isinstance(arguments[0], Tensor) and not arguments[0].is_floating_point()
    hx, parameters, has_biases, count, dropout, is_training, is_bidirectional = arguments[is_packed:][:7]
    if not any(find(each) for each in parameters if each.ndim == 2):
        return None
    is_batch_first = not is_packed and arguments[7]
    steps = input.transpose(0, 1) if is_batch_first else input
    sizes = arguments[0].tolist() if is_packed else [steps.shape[1]] * len(steps)
    rows, directions, finals = steps.flatten(0, -2), 1 + is_bidirectional, []
    each = len(parameters) // (count * directions)
    for layer in range(count):
        rows, outputs = functional.dropout(rows, dropout, is_training and layer > 0), []
        for number in range(layer * directions, (layer + 1) * directions):
            weights = list(parameters[number * each :][:each])
            weights[2:2] = [] if has_biases else [None, None]
            state = [part[number] for part in _listed(hx)]
            output, state = _scan(gates, find, rows, sizes, state, weights, number % directions == 1)
            outputs.append(output)
            finals.append(state)
        rows = torch.cat(outputs, -1)
    output = rows.unflatten(0, steps.shape[:-1])
    return output.transpose(0, 1) if is_batch_first else output, *map(torch.stack, zip(*finals, strict=True))
