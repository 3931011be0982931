"""Latent class models: `layout` says which model, `fitting` finds it and `model` judges it."""

from typing import Any


def __getattr__(name: str) -> Any:
    # Only the estimators need scikit-learn, which takes a second to load.
    if name in ("LatentClasses", "LatentProfiles"):
        from textclust.algorithms.latent import estimator

        return getattr(estimator, name)
    raise AttributeError(name)
