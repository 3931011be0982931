"""How alike two rows are to an unsupervised random forest (Breiman; Shi and Horvath 2006).

Each tree learns to tell real rows from rows whose columns were shuffled one by one, and two rows
are as close as the share of trees in which they reach the same leaf.
"""

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

ROWS_PER_TREE = 256
"""Trees grown on more rows have leaves so small that nearly all proximities are zero."""


def leaves(rows: np.ndarray, trees: int, seed: int) -> np.ndarray:
    """Return the leaf that each complete row (a column of the result) reaches in each tree.

    Every tree gets its own shuffled rows. `RandomForestClassifier` would share one set among its
    trees, and mostly learn that set.
    """
    rows = np.ascontiguousarray(rows, dtype=np.float32)
    random, size = np.random.RandomState(seed), min(len(rows), ROWS_PER_TREE)
    is_real, columns = np.repeat([1, 0], size), np.arange(rows.shape[1])
    tree = DecisionTreeClassifier(max_features="sqrt", random_state=random)
    reached = np.empty((trees, len(rows)), dtype=np.int32)
    with config_context(skip_parameter_validation=True):
        for number in range(trees):
            real = rows[random.randint(len(rows), size=size)]
            shuffled = rows[random.randint(len(rows), size=real.shape), columns]
            tree.fit(np.vstack([real, shuffled]), is_real, check_input=False)
            reached[number] = tree.apply(rows, check_input=False)
    return reached


def proximities(reached: np.ndarray) -> np.ndarray:
    """Return the share of trees in which each two rows share a leaf, from `leaves`' result."""
    trees, count = reached.shape
    numbered = (reached + (reached.max() + 1) * np.arange(trees)[:, None]).T.ravel()
    ones = np.ones(reached.size, dtype=np.float32)
    members = sparse.csr_array((ones, numbered, trees * np.arange(count + 1)))
    return (members @ members.T).toarray().astype(float) / trees
