"""How alike two rows are to an unsupervised random forest (Breiman; Shi and Horvath 2006).

Each tree learns to tell real rows from rows whose columns were shuffled one by one, and two rows
are as close as the share of trees in which they reach the same leaf.
"""

import numpy as np
from scipy import sparse

ROWS_PER_TREE = 256
"""Trees grown on more rows have leaves so small that nearly all proximities are zero."""


def leaves(rows: np.ndarray, trees: int, seed: int) -> np.ndarray:
    """The leaf that each row (a column of the result) reaches in each tree.

    Every tree gets its own shuffled rows: a forest that shares one set mostly learns that set.
    """
    from sklearn import config_context  # Slow to load, and a check of the input needs no trees.
    from sklearn.tree import DecisionTreeClassifier

    random, state = np.random.default_rng(seed), np.random.RandomState(seed)
    rows = np.ascontiguousarray(rows, dtype=np.float32)
    size, columns = min(len(rows), ROWS_PER_TREE), np.arange(rows.shape[1])
    is_real, found = np.repeat([1, 0], size), np.empty((trees, len(rows)), dtype=np.int32)
    tree = DecisionTreeClassifier(max_features="sqrt", random_state=state)
    with config_context(skip_parameter_validation=True):
        for number in range(trees):
            real = rows[random.integers(len(rows), size=size)]
            shuffled = rows[random.integers(len(rows), size=real.shape), columns]
            tree.fit(np.vstack([real, shuffled]), is_real, check_input=False)
            found[number] = tree.apply(rows, check_input=False)
    return found


def proximities(reached: np.ndarray) -> np.ndarray:
    """From the result of `leaves`, the share of trees in which each two rows share a leaf."""
    trees, count = reached.shape
    numbered = (reached + (reached.max() + 1) * np.arange(trees)[:, None]).T.ravel()
    ones = np.ones(reached.size, dtype=np.float32)
    members = sparse.csr_array((ones, numbered, trees * np.arange(count + 1)))
    return (members @ members.T).toarray().astype(float) / trees
