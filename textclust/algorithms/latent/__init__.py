"""Latent class models: `layout` says which model, `fitting` finds it and `model` judges it."""

from typing import Any


def __getattr__(name: str) -> Any:
    # Only the estimator needs scikit-learn, which takes a second to load.
    if name == "LatentClasses":
        from textclust.algorithms.latent.estimator import LatentClasses

        return LatentClasses
    raise AttributeError(name)
