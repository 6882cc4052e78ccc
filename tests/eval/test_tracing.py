"""Every route by which a weight reaches a product is quantised, or else refused."""

import copy
import threading

import pytest
from test_drop_in import rounded

pytestmark = pytest.mark.torch

EXACT = "--acc exact"


@pytest.fixture
def module_of(torch):
    """A module whose forward is `form(inputs, weight)`."""

    class Product(torch.nn.Module):
        def __init__(self, form, *shape):
            super().__init__()
            self.weight, self.form = torch.nn.Parameter(torch.randn(shape)), form

        def forward(self, inputs):
            return self.form(inputs, self.weight)

        def other_method(self, inputs):
            return self.form(inputs, self.weight)

    return Product


# Each sums over the last axis of x, [3, 5, 64], and of w, [3, 7, 64].
FORMS = """
torch.mm(x[0], mat2=w[0].T)
torch.matmul(input=x, other=w.mT)
torch.linalg.matmul(w[1], x.mT)
x[0] @ w.mT
x[:, None] @ w.mT
x @ w[:1].expand(3, -1, -1).mT
w[0].T.__rmatmul__(x)
x.bmm(mat2=w.mT)
torch.mv(w[0], vec=x[0, 0])
w[0, 0].dot(x[0, 0])
torch.inner(x, w)
torch.nn.functional.linear(x, weight=w[0], bias=None)
torch.nn.functional.linear(w[0], x[0])
torch.ops.aten.linear.default(x, w[0])
torch.addmm(x.new_full((5, 7), torch.nan), x[0], w[0].T, beta=0, alpha=2)
x.new_ones(5, 7).addmm_(x[0], mat2=w[0].T, beta=3)
torch.mm(x[0], w[0].T, out=x.new_empty(0))
torch.baddbmm(x.new_ones(7), batch1=x, batch2=w.mT)
torch.addbmm(x.new_ones(7), x, w.mT)
torch.addmv(x.new_ones(7), w[0], x[0, 0])
torch.tensordot(x, w, dims=([2], [2]))
torch.tensordot(x, w[0].T, dims=1)
torch.einsum("etd, eod -> toe", x, w)
torch.einsum("...d,od", [x, w[0]])
torch.einsum("eod,...td->e...to", w, x)
torch.einsum(x, [0, 1, 2], w, [0, 3, 2])
x @ w.data[0].T
x @ w.detach().clone().mT.contiguous()
x @ (2 * w).type_as(x).mT
x @ torch.cat([w[0], w[1]]).T
x @ (w * torch.ones(w.shape)).mT
x @ w[torch.tensor([2, 0, 2])].mT
""".strip().splitlines()


@pytest.mark.parametrize("mode", ["enable_grad", "inference_mode"])
def test_each_spelling_of_a_product_is_torchs_on_rounded_operands(torch, quantize, module_of, mode):
    for form in FORMS:
        with getattr(torch, mode)():
            model, inputs = (
                module_of(eval(f"lambda x, w: {form}", {"torch": torch}), 3, 7, 64),
                torch.randn(3, 5, 64),
            )
            with quantize(model, EXACT) as emulation:
                found = model(inputs)
            expected = model.form(rounded(inputs), rounded(model.weight)).float()
        torch.testing.assert_close(found, expected, msg=lambda text, form=form: f"{form}: {text}")
        assert (list(emulation.layers), emulation.left_out()) == (["weight"], [])


@pytest.mark.parametrize(
    "form",
    [
        "torch.nn.functional.bilinear(x, x, w[None])",
        "torch.einsum('td,de,te->t', x, w, x)",
        "torch.linalg.multi_dot([x, w, x.T])",
        "torch.einsum('td,de->t', x, w)",
        "torch.cdist(x, w)",
        "(x[:, None] * w).sum(-1)",
    ],
)
def test_a_product_that_cannot_be_quantised_is_refused_until_it_is_excluded(
    mxhw, torch, quantize, module_of, form
):
    model, inputs = module_of(eval(f"lambda x, w: {form}", {"torch": torch}), 8, 8), torch.randn(2, 8)
    with pytest.raises(mxhw.Error, match="exclude 'weight'"), quantize(model, ""):
        model(inputs)
    with quantize(model, "", exclude="weight"):
        assert model(inputs).equal(model.form(inputs, model.weight))


def test_a_matrix_that_leaves_torch_gets_a_warning(torch, quantize, module_of):
    model = module_of(lambda x, w: x.numpy() @ w.detach().numpy(), 8, 8)
    with pytest.warns(match="such as weight"), quantize(model, "") as emulation:
        model(torch.ones(8))
    assert emulation.left_out() == ["weight"]


def test_a_change_by_any_route_is_seen(torch, quantize):
    layer, inputs = torch.nn.Linear(64, 8), torch.randn(4, 64)
    array = layer.weight.detach().numpy()
    changes = (
        lambda: array.__setitem__((3, 5), 9),
        lambda: layer.weight.data.add_(torch.randn(8, 2) @ torch.randn(2, 64)),
        lambda: layer.bias.data.add_(1),
        lambda: setattr(layer.weight, "data", torch.randn(8, 64)),
        lambda: layer.load_state_dict(torch.nn.Linear(64, 8).state_dict(), assign=True),
    )
    with quantize(layer, EXACT) as emulation:
        for change in changes:
            layer(inputs)
            change()
            assert layer(inputs).equal((rounded(inputs) @ rounded(layer.weight).T).float() + layer.bias)
    assert emulation.layers["weight"].a.values == 8 * 64


def test_weights_are_computed_in_floats_and_then_quantised(torch, quantize):
    class Adapted(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.w, self.up, self.down = (
                torch.nn.Parameter(torch.randn(size)) for size in ((8, 64), (8, 2), (2, 64))
            )
            self.normed = torch.nn.utils.parametrizations.spectral_norm(torch.nn.Linear(8, 4, bias=False))

        def forward(self, inputs):
            return self.normed(inputs @ (self.up @ self.down + self.w).T)

    model, inputs = Adapted().eval(), torch.randn(3, 64)
    hidden = (rounded(inputs) @ rounded(model.up @ model.down + model.w).T).float()
    with quantize(model, EXACT) as emulation:
        found = model(inputs)
    assert found.equal((rounded(hidden) @ rounded(model.normed.weight).T).float())
    assert (list(emulation.layers), emulation.left_out()) == (["w", "normed"], [])


@pytest.mark.parametrize("model_type", ["mixtral", "gpt_oss"])
def test_experts_give_the_same_bits_under_every_implementation(torch, quantize, tiny, model_type):
    sizes = {"intermediate_size": 96, "num_key_value_heads": 1, "head_dim": 32, "num_hidden_layers": 1}
    model, outcomes = tiny(model_type, **sizes, num_local_experts=3, num_experts_per_tok=2), []
    for implementation in ("eager", "grouped_mm", "batched_mm"):
        model.set_experts_implementation(implementation)
        with quantize(model, "--format nvfp4") as emulation:
            logits = model(torch.arange(12)[None]).logits
        down = emulation.layers["model.layers.0.mlp.experts.down_proj"]
        outcomes.append(logits)
        assert (down.a.values, down.b.values, emulation.left_out()) == (3 * 64 * 96, 12 * 2 * 96, [])
        torch.testing.assert_close(logits, outcomes[0])


RECURRENT = [
    ("LSTM", {"num_layers": 2, "bidirectional": True, "batch_first": True}),
    ("LSTM", {"proj_size": 5, "bias": False}),
    ("GRU", {"num_layers": 2, "bidirectional": True}),
    ("RNN", {"nonlinearity": "relu"}),
    ("RNN", {}),
]


@pytest.mark.parametrize(("kind", "settings"), RECURRENT)
def test_recurrent_layers(torch, quantize, kind, settings):
    layer, inputs = getattr(torch.nn, kind)(40, 16, **settings), torch.randn(4, 4, 40)
    twin = copy.deepcopy(layer)
    for name, weight in twin.named_parameters():
        weight.copy_(rounded(weight) if "weight" in name else weight)
    packed = torch.nn.utils.rnn.pack_padded_sequence(inputs, [2, 4, 1, 4], enforce_sorted=False)
    with quantize(layer, "", weights_only=True) as emulation:
        for given in (inputs, inputs[0], packed):
            torch.testing.assert_close(layer(given), twin(given))
    assert emulation.left_out() == []


def test_recurrent_cells_quantise_the_state_too(torch, quantize):
    inputs, hidden = torch.randn(3, 40), torch.randn(3, 16)
    for kind, state in (("RNNCell", lambda h: h), ("LSTMCell", lambda h: (h, hidden))):
        cell = getattr(torch.nn, kind)(40, 16)
        with quantize(cell, EXACT):
            found = cell(inputs, state(hidden))
        for weight in (cell.weight_ih, cell.weight_hh):
            weight.copy_(rounded(weight))
        torch.testing.assert_close(found, cell(rounded(inputs).float(), state(rounded(hidden).float())))


@pytest.mark.parametrize("name", ["embedder", "classifier", "score", "norm", "to_token"])
def test_a_network_is_quantised_whatever_its_name(torch, quantize, name):
    model = torch.nn.Sequential(torch.nn.Embedding(8, 32))
    model.add_module(name, torch.nn.Sequential(torch.nn.Linear(32, 32), torch.nn.Linear(32, 32)))
    model.add_module("head", torch.nn.Sequential(torch.nn.Dropout(), torch.nn.Linear(32, 8)))
    with quantize(model, "") as emulation:
        model(torch.arange(4))
    assert list(emulation.layers) == [f"{name}.0", f"{name}.1"]


def test_a_model_with_nothing_to_quantise_is_refused(mxhw, torch, quantize):
    with pytest.raises(mxhw.Error, match="--include"):
        quantize(torch.nn.ModuleDict({"score": torch.nn.Linear(4, 4)}), "")


def test_every_way_to_call_a_model_is_quantised(mxhw, torch, quantize, module_of):
    model, inputs = module_of(lambda x, w: x @ w.T, 8, 64), torch.randn(4, 64)
    outer = torch.nn.Sequential(torch.compile(model, backend="eager"))
    plain = outer(inputs)
    expected = (rounded(inputs) @ rounded(model.weight).T).float()
    with quantize(outer, EXACT):
        calls = (model.forward, model.other_method, outer, outer[0], torch.compile(outer, fullgraph=True))
        found = [call(inputs) for call in calls]
        threads = [threading.Thread(target=lambda: found.append(model(inputs))) for _ in range(2)]
        for step in (threading.Thread.start, threading.Thread.join):
            list(map(step, threads))
        with pytest.raises(mxhw.Error, match="traced or exported"):
            torch.jit.trace(lambda x: model(x), inputs)
    assert len(found) == 7 and all(each.equal(expected) for each in found)
    assert outer(inputs).equal(plain) and "forward" not in vars(model)
    with pytest.raises(mxhw.Error, match="TorchScript"):
        quantize(torch.jit.script(torch.nn.Linear(4, 4)), "")


@pytest.mark.parametrize("weights_only", [False, True])
def test_autocast_gives_what_a_model_of_that_type_gives(torch, quantize, weights_only):
    model, inputs = (
        torch.nn.Sequential(torch.nn.Conv1d(40, 8, 1), torch.nn.Linear(64, 8)),
        torch.randn(40, 64),
    )
    twin = copy.deepcopy(model).bfloat16()
    with quantize(twin, "--format mxint8", weights_only=weights_only):
        expected = twin(inputs.bfloat16())
    with quantize(model, "--format mxint8", weights_only=weights_only), torch.autocast("cpu"):
        torch.testing.assert_close(model(inputs), expected, rtol=0, atol=0)


def test_a_gradient_that_would_have_to_pass_a_layer_is_refused(mxhw, torch, quantize):
    model = torch.nn.Sequential(torch.nn.LayerNorm(8), torch.nn.Linear(8, 8), torch.nn.LayerNorm(8))
    with quantize(model, ""), torch.enable_grad():
        with pytest.raises(mxhw.Error, match="no gradient"):
            model(torch.randn(8))[0].backward()
        model[0].requires_grad_(False)
        model(torch.randn(8))[0].backward()
