import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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
from textclust.text.models import ENGLISH, FILES, MULTILINGUAL, prepared
from textclust.text.spaces import centred
from textclust.text.vectors import model_for


@pytest.fixture(scope="module")
def files(models):
    return {name: hf_hub_download(ENGLISH, name, local_files_only=True) for name in FILES}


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


@pytest.fixture
def mirror(files):
    """A hub on loopback that breaks off the weights until it is mended."""

    class Hub(BaseHTTPRequestHandler):
        mended = False

        def do_HEAD(self):
            name = self.path.rpartition("/")[2]
            if name not in files or (self.command == "GET" and "Range" in self.headers):
                return self.send_error(404)
            self.send_response(200)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", name.encode().hex().ljust(40, "0"))
            self.send_header("Content-Length", os.stat(files[name]).st_size)  # noqa: PTH116
            self.end_headers()
            return files[name]

        def do_GET(self):
            if path := self.do_HEAD():
                with open(path, "rb") as file:  # noqa: PTH123
                    whole = Hub.mended or not path.endswith("safetensors")
                    self.wfile.write(file.read(-1 if whole else 11 * 2**20))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Hub, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


SCRIPT = """
from textclust import InputError, progress
from textclust.text.encoder import Encoder
with progress.listening(lambda step, done: done == 1 and print(step)):
    try:
        print(Encoder("some/model")(["word"]).shape)
    except InputError as error:
        print(error)
"""


def test_a_download_that_breaks_off_says_what_to_do_and_can_be_repeated(mirror, tmp_path):
    hub, address = mirror
    kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}

    def run(**settings):
        settings |= {"HF_HOME": str(tmp_path), "HF_ENDPOINT": address, "NO_PROXY": "127.0.0.1"}
        command = [sys.executable, "-c", SCRIPT]
        return subprocess.run(command, env=kept | settings, capture_output=True, text=True).stdout

    for message in (run(HF_HUB_OFFLINE="1"), run()):
        assert all(way in message for way in ("--model FOLDER", "HF_ENDPOINT", "--model none"))
    hub.mended = True
    assert run().endswith("Downloading some/model (once)\n(1, 384)\n")
    assert run(HF_HUB_OFFLINE="1") == "(1, 384)\n"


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
