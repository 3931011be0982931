"""scikit-learn estimators: arrays in, no files, no printing."""

from textclust.algorithms.dbkmeans import DBKMeans
from textclust.algorithms.kmedians import KMedians
from textclust.algorithms.kmedoids import KMedoids
from textclust.algorithms.latent.estimator import LatentClasses, LatentProfiles

__all__ = ["DBKMeans", "KMedians", "KMedoids", "LatentClasses", "LatentProfiles"]
