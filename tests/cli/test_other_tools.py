"""gguf, compressed-tensors and torchao write files that we read."""

import numpy as np
import pytest
from checkpoints import Blocks, floats_in, ggml_tensor, gguf_bytes
from data_files import gaussian

pytestmark = pytest.mark.torch

UP = "model.layers.0.mlp.up_proj.weight"


def spread(*shape):
    return gaussian(*shape) * np.exp2(np.arange(shape[-2], dtype=np.float32) % 7 - 8)[:, None]


def decoded(mxhw, source, name):
    mxhw("decode", source, "-o", "d.safetensors")
    return floats_in(mxhw.folder / "d.safetensors", name)


@pytest.mark.parametrize("tensors_in_a_shard", [0, 2])
def test_gguf_writes(mxhw, tmp_path, tensors_in_a_shard):
    import gguf

    kinds = gguf.GGMLQuantizationType
    data = {kind: gguf.quantize(spread(3, 10, 128), kind) for kind in (kinds.MXFP4, kinds.BF16, kinds.Q8_0)}
    # gguf decodes NVFP4, but has no encoder for it.
    data[kinds.NVFP4] = np.frombuffer(ggml_tensor(Blocks((3, 10, 128), nvfp4=True))[2], np.uint8).reshape(
        3, 10, -1
    )
    scales = np.float32([0.3, 2, 5])
    (tmp_path / "m").mkdir()
    writer = gguf.GGUFWriter(tmp_path / "m/m.gguf", "llama", split_max_tensors=tensors_in_a_shard)
    writer.add_token_list(["a", "b"])
    for kind, blocks in data.items():
        writer.add_tensor(f"{kind.name}.weight", blocks, raw_dtype=kind)
    writer.add_tensor("NVFP4.scale", scales)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()

    expected = {
        kind.name: gguf.dequantize(data[kind], kind) for kind in (kinds.MXFP4, kinds.BF16, kinds.NVFP4)
    }
    expected["NVFP4"] *= scales[:, None, None]
    for name, values in expected.items():
        assert np.array_equal(decoded(mxhw, "m", f"{name}.weight"), values)
    assert {"name": "Q8_0.weight", "reason": "of type Q8_0"} in mxhw.json(
        "encode", "m", "--exclude", "NVFP4"
    )["left_out"]


def test_our_table_of_types_is_ggufs(mxhw, tmp_path):
    import gguf

    for kind, (values, size) in gguf.GGML_QUANT_SIZES.items():
        contents = gguf_bytes({"w": (kind.value, (1, 1, values), bytes(size))})
        (tmp_path / "m.gguf").write_bytes(contents[:-1])
        assert f"ends at byte {len(contents)};" in mxhw.error("analyze", "m.gguf"), kind.name


def save_torchao(tensor, path):
    from safetensors.torch import save_file
    from torchao.prototype.safetensors.safetensors_support import flatten_tensor_state_dict

    tensors, metadata = flatten_tensor_state_dict({UP: tensor})
    save_file(tensors, path, metadata)


@pytest.mark.parametrize("swizzled", [False, True])
@pytest.mark.parametrize(
    "element", ["float4_e2m1fn_x2", "fp6_e2m3", "fp6_e3m2", "float8_e4m3fn", "float8_e5m2"]
)
def test_torchao_writes_mx(mxhw, tmp_path, element, swizzled):
    import torch
    from torchao.prototype.mx_formats.mx_tensor import MXTensor

    values = torch.from_numpy(spread(130, 192))
    tensor = MXTensor.to_mx(values, getattr(torch, element, element), 32, is_swizzled_scales=swizzled)
    save_torchao(tensor, tmp_path / "m.safetensors")
    assert np.array_equal(decoded(mxhw, "m.safetensors", UP), tensor.dequantize(torch.float32))


@pytest.mark.parametrize("swizzled", [False, True])
@pytest.mark.parametrize("shape", [(130, 160), (2, 128, 64)])
@pytest.mark.parametrize("has_global_scale", [False, True])
def test_torchao_writes_nvfp4(mxhw, tmp_path, swizzled, shape, has_global_scale):
    import torch
    from torchao.prototype.mx_formats.nvfp4_tensor import NVFP4Tensor

    values = torch.from_numpy(spread(*shape))
    scale = values.abs().amax((-2, -1), keepdim=len(shape) == 3) / 2688 if has_global_scale else None
    tensor = NVFP4Tensor.to_nvfp4(values, per_tensor_scale=scale, is_swizzled_scales=swizzled)
    save_torchao(tensor, tmp_path / "m.safetensors")
    # torchao rounds s * g before it multiplies, so the last bit may differ.
    np.testing.assert_array_max_ulp(
        decoded(mxhw, "m.safetensors", UP), tensor.dequantize(torch.float32).numpy(), 1
    )


@pytest.mark.parametrize("granularity", ["PerTensor", "PerRow"])
def test_torchao_writes_fp8(mxhw, tmp_path, granularity):
    import torch
    from torchao import quantization

    values = torch.from_numpy(spread(130, 192))
    tensor = quantization.Float8Tensor.from_hp(values, granularity=getattr(quantization, granularity)())
    save_torchao(tensor, tmp_path / "m.safetensors")
    assert np.array_equal(decoded(mxhw, "m.safetensors", UP), tensor.dequantize(torch.float32))


def small_llama():
    import torch
    import transformers

    torch.manual_seed(1)
    sizes = {"hidden_size": 128, "intermediate_size": 256, "num_attention_heads": 2, "vocab_size": 50}
    return transformers.LlamaForCausalLM(transformers.LlamaConfig(num_hidden_layers=1, **sizes))


def assert_equal_in_bf16(ours, theirs):
    """compressed-tensors gives BF16, and rounds on the way."""
    np.testing.assert_allclose(theirs.detach().float().numpy(), ours, rtol=2**-7, atol=0)
    assert np.count_nonzero(ours) > ours.size / 2


def calibrate(layer):
    from compressed_tensors.quantization.utils import calculate_qparams, generate_gparam

    arguments = layer.quantization_scheme.weights
    rows, columns = layer.weight_scale.shape if layer.weight_scale.dim() == 2 else (1, 1)
    tiles = layer.weight.data.unflatten(1, (columns, -1)).unflatten(0, (rows, -1))
    global_scale = None
    if hasattr(layer, "weight_global_scale"):
        global_scale = layer.weight_global_scale.data = generate_gparam(tiles.min(), tiles.max())
    scale, _ = calculate_qparams(tiles.amin((1, 3)), tiles.amax((1, 3)), arguments, global_scale=global_scale)
    layer.weight_scale.data = scale.reshape(layer.weight_scale.shape).to(layer.weight_scale.dtype)


@pytest.mark.parametrize("scheme", ["NVFP4A16", "MXFP4A16", "MXFP8A16", "FP8", "FP8_DYNAMIC", "FP8_BLOCK"])
def test_compressed_tensors_writes(mxhw, tmp_path, scheme):
    from compressed_tensors import ModelCompressor
    from compressed_tensors.quantization import QuantizationConfig, apply_quantization_config

    model = small_llama()
    apply_quantization_config(
        model, QuantizationConfig(config_groups={scheme: ["Linear"]}, ignore=["lm_head"])
    )
    layers = {name: layer for name, layer in model.named_modules() if hasattr(layer, "weight_scale")}
    for layer in layers.values():
        calibrate(layer)
    compressor = ModelCompressor.from_pretrained_model(model)
    compressor.compress_model(model)
    model.save_pretrained(tmp_path / "m")
    compressor.update_config(tmp_path / "m")
    compressor.decompress_model(model)

    assert len(mxhw.json("analyze", "m")["results"][0]["tensors"]) == len(layers) == 7
    for name, layer in layers.items():
        assert_equal_in_bf16(decoded(mxhw, "m", f"{name}.weight"), layer.weight)
