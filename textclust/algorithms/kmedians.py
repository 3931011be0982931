"""k-medians: the course paper's method for trajectories."""

from textclust.algorithms.centres import Medians
from textclust.algorithms.kmeans import KMeans


class KMedians(KMeans):
    """Median centres by Manhattan distance, the best of `n_init` starts (more on small tables).

    A row with missing values (NaN) joins the centre at the least mean distance over the columns
    that the two share. Groups are numbered by size, and the order of rows has no effect. After
    `fit` there are `labels_` (-1 for a row without values), `cluster_centers_` and `inertia_`.
    """

    _space = Medians
