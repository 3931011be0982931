"""Tiny random models of each kind, against their forward pass as the papers give it."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from textclust.errors import InputError
from textclust.text.encoder import Encoder

WIDTH, HEADS, LAYERS = 32, 2, 2
WORDS = "abcdefghijklmnopqrst"
BERT = [
    *(f"attention.self.{part}" for part in ("query", "key", "value")),
    *("attention.output.dense", "attention.output.LayerNorm"),
    *("intermediate.dense", "output.dense", "output.LayerNorm"),
]
PARTS = {
    "mpnet": [*(f"attention.attn.{part}" for part in "qkvo"), "attention.LayerNorm", *BERT[5:]],
    "distilbert": [
        *(f"attention.{part}_lin" for part in ("q", "k", "v", "out")),
        *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
    ],
}


def layer_names(kind, number):
    stack = "transformer" if kind == "distilbert" else "encoder"
    return [f"{stack}.layer.{number}.{part}" for part in PARTS.get(kind, BERT)]


def forward(kind, weights, ids, layers=LAYERS, heads=HEADS):
    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    places = np.arange(len(ids))
    rows = {"word": ids, "position": places + (0 if kind in ("bert", "distilbert") else 2)}
    rows |= {} if kind in PARTS else {"token_type": 0}
    x = sum(weights[f"embeddings.{n}_embeddings.weight"][i] for n, i in rows.items())
    x, bias = norm(x, "embeddings.LayerNorm"), 0
    if kind == "mpnet":  # T5's buckets: exact up to 8 tokens apart, then logarithmic up to 128.
        apart = abs(offset := places - places[:, None])
        far = np.minimum(8 + (np.log(apart.clip(8) / 8) / np.log(16) * 8).astype(int), 15)
        buckets = 16 * (offset > 0) + np.where(apart < 8, apart, far)
        bias = weights["encoder.relative_attention_bias.weight"][buckets].transpose(2, 0, 1)
    for number in range(layers):
        *qkv, out, first, up, down, second = layer_names(kind, number)
        q, k, v = (linear(x, n).reshape(len(ids), heads, -1).swapaxes(0, 1) for n in qkv)
        mixed = softmax(q @ k.swapaxes(1, 2) / np.sqrt(q.shape[2]) + bias, axis=2) @ v
        x = norm(x + linear(mixed.swapaxes(0, 1).reshape(x.shape), out), first)
        wide = linear(x, up)
        x = norm(x + linear(wide * (1 + erf(wide / np.sqrt(2))) / 2, down), second)
    return x


def put(folder, name, content):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(json.dumps(content))


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path / "cache")

    def tiny(kind, *modules):
        shapes = {f"embeddings.{n}_embeddings.weight": (30, WIDTH) for n in ("word", "position")}
        if kind == "mpnet":
            shapes["encoder.relative_attention_bias.weight"] = (32, HEADS)
        elif kind != "distilbert":
            shapes["embeddings.token_type_embeddings.weight"] = (1, WIDTH)
        layers = [name for number in range(LAYERS) for name in layer_names(kind, number)]
        for name in ("embeddings.LayerNorm", *layers):
            shapes[f"{name}.weight"] = (WIDTH,) if "norm" in name.lower() else (WIDTH, WIDTH)
            shapes[f"{name}.bias"] = (WIDTH,)
        chance = np.random.default_rng(0)
        weights = {
            name: chance.normal("norm.w" in name.lower(), 1 if "relative" in name else 0.15, shape)
            for name, shape in shapes.items()
        }
        save_file({n: w.astype("f") for n, w in weights.items()}, tmp_path / "model.safetensors")
        config = {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "hidden_act": "gelu"}
        if kind == "distilbert":
            config = {"n_layers": LAYERS, "n_heads": HEADS, "activation": "gelu"}
        put(tmp_path, "config.json", {"model_type": kind, **config})
        model = {"type": "WordPiece", "vocab": {w: at for at, w in enumerate(WORDS)}}
        model |= {"unk_token": "a", "continuing_subword_prefix": "##"}
        parts = {"model": model | {"max_input_chars_per_word": 9}, "added_tokens": []}
        parts |= {"version": "1.0", "pre_tokenizer": {"type": "Whitespace"}}
        put(tmp_path, "tokenizer.json", parts)
        if modules:
            listed = [{"type": f"models.{module}", "path": module} for module, _ in modules]
            put(tmp_path, "modules.json", listed)
        for module, settings in modules:
            put(tmp_path, f"{module}/config.json", settings)
        return forward(kind, weights, np.arange(len(WORDS)))

    return tiny


def encoded(folder):
    return Encoder(str(folder))([" ".join(WORDS)])[0]


@pytest.mark.parametrize("kind", ["bert", "distilbert", "mpnet", "roberta", "xlm-roberta"])
def test_each_kind_of_model_gives_its_own_vectors(kind, tiny, tmp_path):
    states = tiny(kind)
    assert encoded(tmp_path) == pytest.approx(states.mean(axis=0), abs=0.03)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda x: x[0]),
        ({"pooling_mode": "max"}, lambda x: x.max(axis=0)),
        ({"pooling_mode": ["cls", "lasttoken"]}, lambda x: np.r_[x[0], x[-1]]),
    ],
)
def test_the_pooling_is_the_one_that_the_files_name(settings, expected, tiny, tmp_path):
    states = tiny("bert", ("Pooling", settings))
    assert encoded(tmp_path) == pytest.approx(expected(states), abs=0.08)


def test_a_dense_layer_follows_the_pooling(tiny, tmp_path):
    dense = ("Dense", {"activation_function": "torch.nn.modules.activation.Tanh"})
    states = tiny("distilbert", ("Pooling", {"pooling_mode": "mean"}), dense)
    weights = {"linear.weight": np.eye(4, WIDTH, 3), "linear.bias": np.full(4, 0.5)}
    save_file(weights, tmp_path / "Dense/model.safetensors")
    assert encoded(tmp_path) == pytest.approx(np.tanh(states.mean(axis=0)[3:7] + 0.5), abs=0.03)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["t5"], "of type t5"),
        (["bert", ("LSTM", {})], "module of type LSTM"),
        (["bert", ("Pooling", {})], "pooling is of no known kind"),
    ],
)
def test_what_cannot_be_run_is_refused(arguments, cause, tiny, tmp_path):
    tiny(*arguments)
    with pytest.raises(InputError, match=cause):
        encoded(tmp_path)
