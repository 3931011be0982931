"""scikit-learn estimators: arrays in, no files, no printing."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textclust.algorithms.dbkmeans import DBKMeans
    from textclust.algorithms.kmedians import KMedians
    from textclust.algorithms.kmedoids import KMedoids
    from textclust.algorithms.latent import LatentClasses, LatentProfiles

__all__ = ["DBKMeans", "KMedians", "KMedoids", "LatentClasses", "LatentProfiles"]
_MODULES = dict(zip(__all__, ["dbkmeans", "kmedians", "kmedoids", "latent", "latent"], strict=True))


def __getattr__(name: str) -> type:
    # On first use, so that an analysis loads only the parts of scikit-learn that it needs.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    estimator: type = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return estimator
