"""A coder as JSON: names and numbers only, so that opening one runs no code."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from textclust.errors import InputError
from textclust.text.coding.codebook import Code
from textclust.text.coding.coder import Coder
from textclust.text.coding.features import BUCKETS, Space
from textclust.text.coding.scorer import Scorer, Weights

FORMAT = 1
"""Raise it when clauses, features or scores change, since old weights then mean something else."""


def dumps(coder: Coder) -> bytes:
    space = coder.space
    content = {
        "format": FORMAT,
        "kind": "textclust coder",
        "model": space.model,
        "codes": [asdict(code) for code in coder.unmerged().codes],
        "centres": _plain(space.centres),
        "rarity": _plain(space.rarity),
        "scorer": _plain(coder.scorer),
        "spare": _plain(coder.spare),
        "tone": _plain(coder.tone),
    }
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()


def loads(saved: bytes) -> Coder:
    try:
        content = json.loads(saved)
        if content["kind"] == "textclust coder" and content["format"] > FORMAT:
            raise InputError("This coder is from a newer textclust. Upgrade it.", option="coder")
        return _coder(content).merged({})
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, IndexError, AttributeError) as error:
        message = "This file is damaged, or is not the coder.json of a report."
        raise InputError(message, option="coder") from error


def _plain(value: Any) -> Any:
    if isinstance(value, Weights):
        return {"bias": _plain(value.bias)} | {
            part: _sparse(getattr(value, part)) for part in ("clause", "whole")
        }
    if isinstance(value, Scorer):
        return {name: _plain(part) for name, part in vars(value).items()}
    return value.astype(float).round(6).tolist() if isinstance(value, np.ndarray) else value


def _sparse(weights: np.ndarray) -> dict[str, Any]:
    rows = np.flatnonzero(weights.any(axis=1))
    return {"rows": rows.tolist(), "values": _plain(weights[rows])}


def _coder(content: dict[str, Any]) -> Coder:
    centres, rarity = (np.array(content[key], np.float32) for key in ("centres", "rarity"))
    space = Space(str(content["model"]), centres.reshape(2, -1), rarity.reshape(BUCKETS))

    def weights(stored: dict[str, Any]) -> Weights:
        bias = np.array(stored["bias"], float)
        parts = np.zeros((2, centres.shape[1] + BUCKETS, len(bias)), np.float32)
        for part, kept in zip(parts, (stored["clause"], stored["whole"]), strict=True):
            part[kept["rows"]] = np.reshape(kept["values"], (-1, len(bias)))
        return Weights(parts[0], parts[1], bias)

    def scorer(stored: dict[str, Any]) -> Scorer:
        found = weights(stored["weights"])
        gain, rivalry, floor = (float(stored[key]) for key in ("gain", "rivalry", "floor"))
        offsets, cuts = (np.reshape(stored[key], found.bias.shape) for key in ("offsets", "cuts"))
        return Scorer(found, gain, rivalry, floor, offsets.astype(float), cuts.astype(float))

    codes = [
        Code(
            str(stored["name"]),
            stored["definition"],
            tuple(stored["keywords"]),
            tuple(stored["examples"]),
        )
        for stored in content["codes"]
    ]
    main, spare = scorer(content["scorer"]), content["spare"] and scorer(content["spare"])
    if len(codes) != len(main.cuts) + (len(spare.cuts) if spare else 0):
        raise ValueError("The codes and their weights differ in number.")
    return Coder(space, codes, main, spare, content["tone"] and weights(content["tone"]))
