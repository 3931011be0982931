"""Writing a BERT model's weights in CTranslate2's format, as 8-bit integers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec

Weights = Mapping[str, np.ndarray]


def save_for_ctranslate2(config: Mapping[str, Any], weights: Weights, folder: Path) -> None:
    if (config["model_type"], config["hidden_act"]) != ("bert", "gelu"):
        raise ValueError(f"it is of type {config['model_type']}")
    weights = {name.removeprefix("bert."): value for name, value in weights.items()}
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    _norm(encoder.layernorm_embedding, weights, "embeddings")
    for number, layer in enumerate(encoder.layer):
        _layer(layer, weights, f"encoder.layer.{number}")

    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    # The encoder is given token numbers, so the vocabulary only needs the right length.
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    # The same table again, where NumPy can map it: only the rows that are used get loaded.
    np.save(folder / "tokens.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))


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
