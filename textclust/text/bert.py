"""Writing the weights of BERT and its kin in CTranslate2's format, as 8-bit integers."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec

Weights = Mapping[str, np.ndarray]

KINDS = {"bert": 0, "distilbert": 0, "mpnet": 2, "roberta": 2, "xlm-roberta": 2, "camembert": 2}
"""The types of model that can be read, each with the number of its first position."""
_AS_IN_BERT = {
    r"^(bert|distilbert|mpnet|roberta)\.": "",
    r"^transformer\.": "encoder.",
    r"attention\.(attn\.q|q_lin)\.": "attention.self.query.",
    r"attention\.(attn\.k|k_lin)\.": "attention.self.key.",
    r"attention\.(attn\.v|v_lin)\.": "attention.self.value.",
    r"attention\.(attn\.o|out_lin)\.": "attention.output.dense.",
    r"attention\.LayerNorm|sa_layer_norm": "attention.output.LayerNorm",
    r"ffn\.lin1": "intermediate.dense",
    r"ffn\.lin2": "output.dense",
    r"output_layer_norm": "output.LayerNorm",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
}
_BIAS = "encoder.relative_attention_bias.weight"


def save_for_ctranslate2(config: Mapping[str, Any], weights: Weights, folder: Path) -> bool:
    """Returns whether the network must be given each token's position as its type.

    CTranslate2 adds no positions of its own to a model with relative ones, and MPNet has both.
    """
    kind, activation = config["model_type"], config.get("hidden_act") or config["activation"]
    if kind not in KINDS or activation != "gelu":
        raise ValueError(f"it is of type {kind}, with {activation}")
    weights = {_as_in_bert(name): value for name, value in weights.items()}
    is_relative = _BIAS in weights
    encoder = transformer_spec.TransformerEncoderSpec(
        config.get("num_hidden_layers") or config["n_layers"],
        config.get("num_attention_heads") or config["n_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
        relative_attention_bias=is_relative,
    )
    tokens = weights["embeddings.word_embeddings.weight"]
    positions = weights["embeddings.position_embeddings.weight"][KINDS[kind] :]
    types = weights.get("embeddings.token_type_embeddings.weight", np.zeros_like(tokens[:1]))
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = tokens
    encoder.embeddings[1].weight = positions if is_relative else types
    if not is_relative:
        encoder.position_encodings.encodings = positions
    _norm(encoder.layernorm_embedding, weights, "embeddings")
    for number, layer in enumerate(encoder.layer):
        _layer(layer, weights, f"encoder.layer.{number}")
        if is_relative:
            layer.self_attention.relative_attention_bias = weights[_BIAS]
            layer.self_attention.relative_attention_max_distance = np.int32(128)

    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    # The encoder is given token numbers, so the vocabulary only needs the right length.
    spec.register_vocabulary([str(number) for number in range(len(tokens))])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    # The same table again, where NumPy can map it: only the rows that are used get loaded.
    np.save(folder / "tokens.npy", tokens.astype(np.float16))
    return is_relative


def _as_in_bert(name: str) -> str:
    for foreign, berts in _AS_IN_BERT.items():
        name = re.sub(foreign, berts, name)
    return name


def _layer(layer: Any, weights: Weights, name: str) -> None:
    heads = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
    _linear(layer.self_attention.linear[0], weights, *heads)
    _linear(layer.self_attention.linear[1], weights, f"{name}.attention.output.dense")
    _norm(layer.self_attention.layer_norm, weights, f"{name}.attention.output")
    _linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
    _linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
    _norm(layer.ffn.layer_norm, weights, f"{name}.output")


def _linear(spec: Any, weights: Weights, *names: str) -> None:
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma = weights[f"{name}.LayerNorm.weight"]
    spec.beta = weights[f"{name}.LayerNorm.bias"]
