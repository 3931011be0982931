from pathlib import Path

import pytest

TOPICS = {
    "food": ["apple", "bread", "cheese", "soup", "rice", "butter"],
    "travel": ["bus", "tram", "bicycle", "ferry", "taxi", "railway"],
    "music": ["piano", "violin", "choir", "drum", "flute", "guitar"],
}


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[2] / "corpora" / "interviews"


@pytest.fixture(scope="session")
def topics():
    return TOPICS


@pytest.fixture(scope="session")
def planted():
    """Options for a quick run on vectors in which each topic has its own direction."""

    def vectors(words):
        return [
            [9.0 * (word in its) for its in TOPICS.values()] + [sum(word.encode()) % 7 / 7]
            for word in words
        ]

    return {"vectors": vectors, "stability": False}


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write
