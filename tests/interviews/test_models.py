import json
import os
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from benchmarks.claims import demo_comments, theme_counts
from benchmarks.simulated.courses import REMARKS
from textclust.errors import InputError
from textclust.text.encoder import Encoder, encoder
from textclust.text.models import ENGLISH, FILES, MULTILINGUAL, PINS, prepared
from textclust.text.spaces import centred
from textclust.text.vectors import model_for


@pytest.fixture(scope="module")
def files(models, unavailable):
    try:
        return {name: hf_hub_download(ENGLISH, name, revision=PINS[ENGLISH][0]) for name in FILES}
    except OSError as error:
        unavailable(f"the original weights cannot be downloaded: {error}")


def bert(weights, ids, layers=6, heads=12):
    """BERT's forward pass, from the paper, in full precision."""

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": np.arange(len(ids)), "token_type": 0}
    x = norm(
        sum(weights[f"embeddings.{n}_embeddings.weight"][i] for n, i in rows.items()), "embeddings"
    )
    for layer in (f"encoder.layer.{number}" for number in range(layers)):
        q, k, v = (
            linear(x, f"{layer}.attention.self.{part}").reshape(len(ids), heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        mixed = softmax(q @ k.swapaxes(1, 2) / np.sqrt(q.shape[2]), axis=2) @ v
        mixed = linear(mixed.swapaxes(0, 1).reshape(x.shape), f"{layer}.attention.output.dense")
        x = norm(x + mixed, f"{layer}.attention.output")
        wide = linear(x, f"{layer}.intermediate.dense")
        wide = wide * (1 + erf(wide / np.sqrt(2))) / 2
        x = norm(x + linear(wide, f"{layer}.output.dense"), f"{layer}.output")
    return x.mean(axis=0)


def test_the_converted_model_agrees_with_the_original(files):
    texts = ["mentor", "formative assessment in large classes", "workload"]
    tokenizer = Tokenizer.from_file(files["tokenizer.json"]).compile()
    weights = load_file(files["model.safetensors"])
    for text, ours in zip(texts, encoder(ENGLISH)(texts), strict=True):
        exact = bert(weights, tokenizer.encode(text, padding=None).ids)
        assert ours @ exact / np.linalg.norm(ours) / np.linalg.norm(exact) > 0.99


def test_the_language_chooses_the_model():
    assert model_for(["lesson plan", "Bloom", "feedback"]) == ENGLISH
    assert model_for(["lesson plan", "教案", "feedback"]) == MULTILINGUAL
    assert model_for(["lezioni", "docente", "esami difficili"]) == MULTILINGUAL


def test_a_damaged_model_folder_is_refused_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path / "cache")
    with pytest.raises(InputError, match="lacks config"):
        Encoder(str(tmp_path))
    for name in FILES:
        (tmp_path / name).write_text(json.dumps({}))
    with pytest.raises(InputError, match="damaged"):
        prepared(str(tmp_path))
    assert not list((tmp_path / "cache" / "textclust").iterdir())


def test_rounding_noise_does_not_decide_the_number_of_themes(models):
    comments = demo_comments()
    assert theme_counts(centred(encoder(ENGLISH)(comments)), 20) == {len(REMARKS): 20}


def test_other_processor_instructions_give_the_same_vectors(models, tmp_path):
    """In 8 bits these differ as those of Linux and Windows do, by up to a tenth."""
    comments, saved = demo_comments(), tmp_path / "vectors.npy"
    script = (
        "import sys, numpy; from textclust.text.encoder import encoder;"
        "numpy.save(sys.argv[1], encoder(sys.argv[2])(sys.argv[3:]))"
    )
    command = [sys.executable, "-c", script, saved, ENGLISH, *comments]
    subprocess.run(command, env=os.environ | {"CT2_FORCE_CPU_ISA": "GENERIC"}, check=True)
    assert np.load(saved) == pytest.approx(encoder(ENGLISH)(comments), abs=1e-4)
