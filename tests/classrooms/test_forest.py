import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from textclust.algorithms.forest import leaves, proximities


def test_proximities_agree_with_scikit_learns_trees():
    random = np.random.default_rng(0)
    rows = (random.normal(size=(40, 9)) + random.integers(3, size=(40, 1)) * 2).round(1)
    rows[:, 0] = 0
    reached = []
    for seed in range(400):
        real = rows[random.integers(40, size=40)]
        shuffled = rows[random.integers(40, size=rows.shape), np.arange(9)]
        tree = DecisionTreeClassifier(max_features="sqrt", random_state=seed)
        reached.append(tree.fit(np.vstack([real, shuffled]), np.repeat([1, 0], 40)).apply(rows))
    pairs = np.triu_indices(40, 1)
    ours, theirs = proximities(leaves(rows, 400, 0))[pairs], proximities(np.array(reached))[pairs]
    assert np.corrcoef(ours, theirs)[0, 1] > 0.98
    assert ours.mean() == pytest.approx(theirs.mean(), rel=0.1)


@pytest.mark.parametrize("shape", [(1, 1), (5, 3)])
def test_identical_rows_share_every_leaf(shape):
    assert (proximities(leaves(np.ones(shape), 10, 0)) == 1).all()
