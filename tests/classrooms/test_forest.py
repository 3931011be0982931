import numpy as np
import pytest

from textclust.algorithms.forest import leaves, proximities


def test_rows_of_one_cloud_share_more_leaves_and_a_seed_repeats():
    random = np.random.default_rng(0)
    clouds = np.arange(60) % 3
    rows = random.normal(size=(60, 9)) + 3 * clouds[:, None]
    reached = leaves(rows, 200, 0)
    near = proximities(reached)
    assert near == pytest.approx((reached[:, :, None] == reached[:, None]).mean(axis=0))
    np.fill_diagonal(near, 0)
    assert (clouds[near.argmax(axis=1)] == clouds).all()
    assert (leaves(rows, 200, 0) == reached).all()


@pytest.mark.parametrize("shape", [(1, 1), (5, 3)])
def test_identical_rows_share_every_leaf(shape):
    assert (proximities(leaves(np.ones(shape), 10, 0)) == 1).all()
