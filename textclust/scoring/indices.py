"""The validity indices reviewed by Charrad et al. (2014), from their published definitions.

Each takes the partition into k groups; some also take its neighbours at k - 1 and k + 1.
"""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import fdtrc

from textclust.algorithms.distances import ratio
from textclust.algorithms.groups import widths
from textclust.scoring.geometry import Level, UndefinedError, log_determinant, squared_error

DUDA_Z = 3.2
"""The standard score that Milligan and Cooper (1985) found best."""


def krzanowski_lai(before: Level, at: Level, after: Level) -> float:
    first, second, third = (level.k ** (2 / level.p) * level.trace for level in (before, at, after))
    return abs((first - second) / (second - third))


def calinski_harabasz(at: Level) -> float:
    return (np.trace(at.cloud.scatter) - at.trace) * (at.n - at.k) / (at.trace * (at.k - 1))


def hartigan(at: Level, after: Level) -> float:
    return (at.trace / after.trace - 1) * (at.n - at.k - 1)


def cubic_clustering(at: Level) -> float:
    """Sarle's comparison of R squared with that of a uniform box cut into cubes."""
    log_determinant(at.cloud.scatter, at.cloud.scatter)
    sides = np.sqrt(np.linalg.eigvalsh(at.cloud.scatter / (at.n - 1)))[::-1]

    def cubes(dimensions: int) -> np.ndarray:
        return sides / np.exp((np.log(sides[:dimensions]).sum() - np.log(at.k)) / dimensions)

    cut = max(1, min(int((cubes(at.p) >= 1).sum()), at.k - 1))
    along = cubes(cut)
    error = (1 / (at.n + along[:cut])).sum() + (along[cut:] ** 2 / (at.n + along[cut:])).sum()
    unexplained = error / (along**2).sum() * (at.n - at.k) ** 2 / at.n * (1 + 4 / at.n)
    observed = at.trace / np.trace(at.cloud.scatter)
    return np.log(unexplained / observed) * np.sqrt(at.n * cut / 2) / (1.001 - unexplained) ** 1.2


def scott(at: Level) -> float:
    return at.n * np.log(rubin(at))


def marriot(at: Level) -> float:
    return at.k**2 * np.exp(at.log_determinant)


def trace_covariance(at: Level) -> float:
    if at.p < 2:
        raise UndefinedError("it needs two columns")
    return at.within.var(axis=0, ddof=1).sum()


def friedman(at: Level) -> float:
    log_determinant(at.within, at.cloud.scatter)
    return np.trace(np.linalg.solve(at.within, at.cloud.scatter - at.within))


def rubin(at: Level) -> float:
    return np.exp(log_determinant(at.cloud.scatter, at.cloud.scatter) - at.log_determinant)


def c_index(at: Level) -> float:
    count, ranked = int(at.pairs_within), at.cloud.ranked
    least, most = ranked[:count].sum(), ranked[len(ranked) - count :].sum()
    return (at.sum_within - least) / (most - least)


def davies_bouldin(at: Level) -> float:
    radii = np.sqrt(at.variances.sum(axis=1))
    likeness = (radii[:, None] + radii) / (at.centres_apart + np.diag(np.full(at.k, np.inf)))
    return likeness.max(axis=1).mean()


def silhouette(at: Level) -> float:
    return widths(ratio(at.to_groups, at.sizes - at.members), at.labels).mean()


def split(at: Level, after: Level) -> tuple[float, int]:
    """Duda and Hart's ratio of errors after and before the next split, and the rows that it parts.

    Where partitions are not nested, that is the group which gains most from being parted into
    the two groups that take most of its rows.
    """
    candidates = []
    for group, shared in enumerate(at.members.T @ after.members):
        heirs = np.argsort(-shared, kind="stable")[:2]
        parts = [at.cloud.rows[(at.labels == group) & (after.labels == heir)] for heir in heirs]
        if all(len(part) for part in parts):
            whole, parted = squared_error(np.vstack(parts)), sum(map(squared_error, parts))
            candidates.append((whole - parted, parted / whole, sum(map(len, parts))))
    return max(candidates)[1:] if candidates else (np.nan, 0)


def duda(at: Level, after: Level) -> float:
    return split(at, after)[0]


def duda_critical(at: Level, after: Level) -> float:
    variance = 2 * (1 - 8 / (np.pi**2 * at.p)) / np.float64(split(at, after)[1] * at.p)
    return 1 - 2 / (np.pi * at.p) - DUDA_Z * np.sqrt(variance)


def pseudo_t2(at: Level, after: Level) -> float:
    errors, rows = split(at, after)
    return (1 / errors - 1) * (rows - 2)


def pseudo_t2_critical(at: Level, after: Level) -> float:
    return (1 / duda_critical(at, after) - 1) * (split(at, after)[1] - 2)


def beale(at: Level, after: Level) -> float:
    errors, rows = split(at, after)
    return (1 / errors - 1) / (np.divide(rows - 1, rows - 2) * 2 ** (2 / at.p) - 1)


def beale_p(at: Level, after: Level) -> float:
    return fdtrc(at.p, (split(at, after)[1] - 2) * at.p, beale(at, after))


def ratkowsky(at: Level) -> float:
    explained = np.maximum(1 - np.diag(at.within) / np.diag(at.cloud.scatter), 0)
    return np.sqrt(explained).mean() / np.sqrt(at.k)


def point_biserial(at: Level) -> float:
    balance = np.sqrt(at.pairs_within * at.pairs_between) / at.pairs
    return (at.mean_between - at.mean_within) * balance / at.cloud.deviation


def frey(at: Level, after: Level) -> float:
    return (after.mean_between - at.mean_between) / (after.mean_within - at.mean_within)


def gamma(at: Level) -> float:
    concordant, discordant, _ = at.ranking
    return np.divide(concordant - discordant, concordant + discordant)


def tau(at: Level) -> float:
    concordant, discordant, _ = at.ranking
    comparisons = at.pairs * (at.pairs - 1) / 2
    return (concordant - discordant) / np.sqrt(at.pairs_within * at.pairs_between * comparisons)


def hubert(at: Level) -> float:
    """The covariance of two rows' distance with that of their centres, on NbClust's scale."""
    if at.k == 1:
        return 0.0
    shares, pairs_share = at.sizes / at.n, (at.n - 1) / at.n
    column_means = at.centres_apart @ shares
    column_variances = at.centres_apart**2 @ shares - column_means**2
    products = (at.members.T @ at.to_groups * at.centres_apart).sum() / (2 * at.pairs)
    covariance = products - at.cloud.mean * (column_means @ shares) * (2 - pairs_share)
    return covariance / (at.cloud.spread * np.sqrt(at.sizes @ column_variances**2))


def scattering(at: Level) -> float:
    overall = np.linalg.norm(np.diag(at.cloud.scatter) / at.n)
    return np.linalg.norm(at.variances, axis=1).mean() / overall


def separation(at: Level) -> float:
    apart = at.centres_apart[np.triu_indices(at.k, 1)]
    return apart.max() / apart.min() * (1 / at.centres_apart.sum(axis=1)).sum()


def sd_index(at: Level, last: Level) -> float:
    return separation(last) * scattering(at) + separation(at)


def s_dbw(at: Level) -> float:
    radius = np.sqrt(np.linalg.norm(at.variances, axis=1).sum()) / at.k
    first, second = np.triu_indices(at.k, 1)
    in_pair = (at.members[:, first] + at.members[:, second]).T
    ends = at.centres[first], at.centres[second]
    middle, *at_ends = (
        ((cdist(points, at.cloud.rows) < radius) * in_pair).sum(axis=1)
        for points in (sum(ends) / 2, *ends)
    )
    crowding = np.nan_to_num(ratio(middle, np.maximum(*at_ends)), posinf=0)
    return scattering(at) + crowding.mean()
