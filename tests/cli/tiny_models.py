"""Tiny random models of transformers' architectures, made by shrinking each one's default configuration."""

import re

import torch
import transformers
from huggingface_hub.errors import StrictDataclassClassValidationError
from transformers.models.auto import modeling_auto

LAYERS, VOCABULARY = 2, 160

# The first task that an architecture has is the one that it is built for.
TASKS = {
    "ImageTextToText": modeling_auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES,
    "SpeechSeq2Seq": modeling_auto.MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING_NAMES,
    "Seq2SeqLM": modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
    "MaskedLM": modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    "CausalLM": modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    "ImageClassification": modeling_auto.MODEL_FOR_IMAGE_CLASSIFICATION_MAPPING_NAMES,
    "CTC": modeling_auto.MODEL_FOR_CTC_MAPPING_NAMES,
}

DEPTH = r"(.*_)?(n_|num_)(hidden_|decoder_|encoder_)?layers?|(en|de)coder_layers|depth|num_blocks"

# The first pattern that matches a whole-number setting gives its size.
SIZES = {
    r".*vocab_size.*": VOCABULARY,
    r"(.*_)?(heads?|heads_kv|kv_n_heads)": 2,
    r"qk_(no|ro)pe_head_dim|rotary_dim": 16,
    r"(.*_)?head_(dim|size)|d_kv|d_head|kv_channels|.*lora_rank": 32,
    r"(.*_)?(experts_per_tok(en)?|top_?k|moe_k|selected_experts)": 2,
    r"(.*_)?shared_experts|n_groups?|topk_group|first_k_dense_replace|num_dense_layers": 1,
    r"(.*_)?experts": 4,
    r".*(intermediate|ffn|ff|inner|mlp).*_(size|dim)|d_ff|d_inner|n_inner|dff": 96,
    r".*(hidden|embed|embedding|projection|output)_(size|dim).*": 64,
    r"d_model|n_embd|(emb_)?dim|word_embed_proj_dim": 64,
}


# What an architecture's default configuration leaves open, or needs to fit the sizes above.
MAMBA = {"mamba_n_heads": 2, "mamba_d_head": 64, "mamba_d_ssm": 128}
SETTINGS = {
    "bamba": MAMBA,
    "deepseek_v3": {"head_dim": 16, "qk_head_dim": 32},
    "dinov2": {"use_swiglu_ffn": True},
    "dinov2_with_registers": {"use_swiglu_ffn": True},
    "dots1": {"n_routed_experts": 4, "n_shared_experts": 1, "num_experts_per_tok": 2},
    "esm": {"vocab_size": VOCABULARY},
    "falcon_h1": MAMBA,
    "granitemoehybrid": MAMBA,
    "hunyuan_v1_dense": {"head_dim": 32},
    "hunyuan_v1_moe": {"head_dim": 32},
    "lfm2_moe": {"layer_types": ["conv", "full_attention"]},
    "mamba2": {"num_heads": 4},
    "ministral": {"head_dim": 32},
    "nemotron": {"num_key_value_heads": 2},
}


def shrunk(key, value, shallow, layers=None):
    if isinstance(value, dict):
        layers = value.get("num_hidden_layers", layers)
        return {name: shrunk(str(name), item, shallow, layers) for name, item in value.items()}
    if shallow and isinstance(value, list) and len(value) == layers and layers > LAYERS:
        return [value[0], next((item for item in value if item != value[0]), value[0])]
    if type(value) is not int or value <= 0:
        return value
    if re.fullmatch(DEPTH, key):
        return LAYERS if shallow else value
    if re.search("token_(id|index)$|_idx$", key):
        return value if value < VOCABULARY else 100 + value % 60
    return next((size for pattern, size in SIZES.items() if re.fullmatch(pattern, key)), value)


def architectures():
    return sorted({name for names in TASKS.values() for name in names})


def tiny_config(name):
    kind = transformers.CONFIG_MAPPING[name]
    try:
        return kind.from_dict(shrunk("", kind().to_dict(), shallow=True) | SETTINGS.get(name, {}))
    except (ValueError, StrictDataclassClassValidationError):  # other settings name its layers by number
        return kind.from_dict(shrunk("", kind().to_dict(), shallow=False) | SETTINGS.get(name, {}))


def tiny_model(name):
    task = next(task for task, names in TASKS.items() if name in names)
    config = tiny_config(name)
    build = getattr(transformers, f"AutoModelFor{task}").from_config
    with torch.device("meta"):
        if build(config).num_parameters() > 30e6:
            raise ValueError(f"{name} does not shrink")
    torch.manual_seed(1)
    model = build(config).to(torch.bfloat16)
    with torch.no_grad():
        # Unlike magnitudes give each matrix a global scale of its own, and none stays zero.
        for index, weight in enumerate(model.parameters()):
            if weight.ndim >= 2 and weight.is_floating_point():
                weight.normal_(std=0.02 * (1 + index % 3))
    return model
