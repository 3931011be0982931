"""The three views of a session (Denaro et al. 2021, Table 1)."""

import numpy as np

from textclust.analyses.classrooms import analyzer
from textclust.analyses.classrooms.members import Members

ALL, ANALYZER, COLLAPSED = "all codes", "Analyzer codes", "collapsed codes"
FEWEST_COLLAPSED = 4

Views = dict[str, np.ndarray]


def views_of(members: Members) -> Views:
    """Return the views that the sheets' codes allow, all in percent and so unscaled."""
    codes, collapsed = members.codes, members.collapsed
    views = {ALL: codes}
    if set(analyzer.CODES) < set(codes):
        views[ANALYZER] = codes[list(analyzer.CODES)]
    if FEWEST_COLLAPSED <= collapsed.shape[1] < codes.shape[1]:
        views[COLLAPSED] = collapsed
    # Where the sheets differ in their codes, a view must still say something of every member.
    return {n: view.to_numpy() for n, view in views.items() if view.notna().any(axis=1).all()}
