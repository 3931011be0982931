"""From a text's token vectors to one vector, in the way that the model's own files name."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

Fetch = Callable[[str], Path | None]
"""From the name of a model's file to its place on this computer, if the model has it."""

# In the order in which sentence-transformers joins them.
_WAYS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "cls_token": lambda states: states[:, 0],
    "max_tokens": lambda states: states.max(axis=1),
    "mean_tokens": lambda states: states.mean(axis=1),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=1) / states.shape[1] ** 0.5,
    "weightedmean_tokens": lambda states: np.average(states, 1, np.arange(states.shape[1]) + 1),
    "lasttoken": lambda states: states[:, -1],
}
_ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "Tanh": np.tanh,
    "Identity": np.asarray,
}


@dataclass(frozen=True)
class Pooling:
    ways: list[str] = field(default_factory=lambda: ["mean_tokens"])
    layers: list[tuple[list[list[float]], list[float], str]] = field(default_factory=list)
    """The weights, bias and activation of each dense layer that follows."""

    @classmethod
    def named_by(cls, fetch: Fetch) -> "Pooling":
        """The mean, for a model that names none."""
        from safetensors.numpy import load_file

        def needed(name: str) -> Path:
            if (path := fetch(name)) is None:
                raise ValueError(f"{name} is missing")
            return path

        ways, layers, listing = cls().ways, [], fetch("modules.json")
        for module in json.loads(listing.read_bytes()) if listing else []:
            kind, place = module["type"].rpartition(".")[2], module["path"]
            if kind in ("Transformer", "Normalize"):
                continue
            if kind not in ("Pooling", "Dense"):
                raise ValueError(f"it has a module of type {kind}")
            config = json.loads(needed(f"{place}/config.json").read_bytes())
            if kind == "Pooling":
                ways = _ways_in(config)
                continue
            weights = load_file(needed(f"{place}/model.safetensors"))
            activation = config["activation_function"].rpartition(".")[2]
            if activation not in _ACTIVATIONS:
                raise ValueError(f"it has the activation {activation}")
            bias = weights.get("linear.bias", np.zeros(1))
            layers.append((weights["linear.weight"].tolist(), bias.tolist(), activation))
        return cls(ways, layers)

    def pooled(self, states: np.ndarray) -> np.ndarray:
        """`states` are by text, token and dimension, without padding."""
        return np.hstack([_WAYS[way](states) for way in self.ways], dtype=np.float32)

    def finished(self, rows: np.ndarray) -> np.ndarray:
        for weights, bias, activation in self.layers:
            rows = _ACTIVATIONS[activation](rows @ np.transpose(weights) + bias)
        return rows.astype(np.float32)


def _ways_in(config: dict[str, object]) -> list[str]:
    """Older files have a switch for each way, and newer ones name it: `cls`."""
    ways = [way for way in _WAYS if config.get(f"pooling_mode_{way}")]
    named = config.get("pooling_mode") or []
    for name in named if isinstance(named, list) else [named]:
        ways += [way for way in _WAYS if way in (name, f"{name}_token", f"{name}_tokens")]
    if not ways:
        raise ValueError("its pooling is of no known kind")
    return ways
