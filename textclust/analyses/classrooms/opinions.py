"""Other opinions on the styles: the forest ensemble, latent classes and the Analyzer's profiles."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from textclust.algorithms.groups import UNASSIGNED
from textclust.algorithms.latent.levels import cuts, levelled
from textclust.analyses.classrooms import analyzer
from textclust.analyses.classrooms.members import Members
from textclust.result import About, Column, Table, alike
from textclust.scoring.agreement import agreement, aligned
from textclust.scoring.fisher import fisher
from textclust.scoring.latent import latent_classes

K_MEANS, FOREST = "k-means ensemble", "forest ensemble"
LATENT, PROFILE, STYLE = "latent classes", "Analyzer profiles", "Analyzer styles"
COLUMNS = {FOREST: "forest_group", LATENT: "latent_class"}
COLUMNS |= {PROFILE: "analyzer_profile", STYLE: "analyzer_style"}
FEWEST_FOR_CLASSES = 20


@dataclass(frozen=True)
class Opinion:
    """One method's grouping of the members."""

    name: str
    labels: np.ndarray
    """From 0, or `UNASSIGNED`."""
    words: tuple[str, ...] = ()
    """What each group is called, if not by its number."""

    def column(self) -> pd.Series:
        """Return the groups as a column of the table of members."""
        if self.words:
            return pd.Series(np.array([*self.words, None])[self.labels], dtype="str")
        return numbers(self.labels)


def numbers(labels: np.ndarray) -> pd.Series:
    """Return labels as the report numbers them: from 1, and missing if unassigned."""
    return pd.Series(labels + 1, dtype="Int64").mask(labels == UNASSIGNED)


def latent_opinion(members: Members, main: np.ndarray, seed: int) -> list[Opinion]:
    """Fit as many latent classes as there are styles, on codes cut into up to three levels."""
    levels = members.codes.apply(lambda code: levelled(code, cuts(code.dropna())))
    levels = levels.loc[:, levels.nunique() > 1]
    if len(levels) < FEWEST_FOR_CLASSES or levels.shape[1] < 3:
        return []
    classes = latent_classes(levels.reset_index(drop=True), [int(main.max()) + 1], seed)
    return [Opinion(LATENT, aligned(classes.labels, main))]


def analyzer_opinions(members: Members) -> list[Opinion]:
    """Return the Analyzer's profiles and styles, if any member has all its codes."""
    profiles = analyzer.profiles(members.codes.reindex(columns=analyzer.CODES).to_numpy())
    if (profiles == UNASSIGNED).all():
        return []
    styles = np.append(analyzer.STYLE_OF, UNASSIGNED)[profiles]
    return [Opinion(PROFILE, profiles), Opinion(STYLE, styles, analyzer.STYLES)]


def comparison(first: np.ndarray, second: np.ndarray, seed: int = 0) -> dict[str, object]:
    """Return how far two groupings agree on the members that both place."""
    both = (first != UNASSIGNED) & (second != UNASSIGNED)
    first, second = first[both], second[both]
    if not both.any():
        return {}
    p = fisher(contingency_matrix(first, second), seed)
    figures = {
        "agreement": 100 * agreement(first, second),
        "ari": adjusted_rand_score(first, second),
    }
    return figures | {"p": p.value, "fisher": str(p)}


def agreements(opinions: list[Opinion], seed: int) -> Table:
    """Return the table that compares the two ensembles with every other opinion."""
    rows = [
        {"first": first.name, "second": second.name} | comparison(first.labels, second.labels, seed)
        for first, second in combinations(opinions, 2)
        if first.name in (K_MEANS, FOREST)
    ]
    return Table(
        "agreement",
        "Agreement between methods",
        pd.DataFrame(rows, columns=["first", "second", "agreement", "ari", "p", "fisher"]),
        "Agreement is the share placed alike when groups are matched one to one. The adjusted "
        "Rand index is 1 for the same grouping and 0 by chance. A small p shows that two groupings "
        "are related, not that they differ.",
        columns=[
            *("first", "second", Column("agreement", format="percent")),
            Column("ari", "Adjusted Rand index"),
            Column("p", "p, or its bound", "p"),
            Column("fisher", "Fisher's test"),
        ],
        about=About.NOBODY,
        reader="checks",
    )


def cross_tables(opinions: list[Opinion], names: list[str]) -> Table:
    """Each other opinion against the styles, and the Analyzer's against the forest's groups."""
    main, *others = opinions
    pairs = [(other, main) for other in others]
    pairs += [(b, a) for a, b in combinations(others, 2) if (a.name, b.name) == (FOREST, PROFILE)]
    blocks = [
        pd.crosstab(rows.column().rename("group"), columns.column())
        .add_prefix("group_")
        .reset_index()
        .astype({"group": "str"})
        .assign(method=rows.name, against=columns.name)
        for rows, columns in pairs
    ]
    table = pd.concat(blocks, ignore_index=True).rename_axis(columns=None)
    counts = sorted(table.filter(like="group_"), key=lambda column: int(column[6:]))
    styles = {f"group_{at}": f"{at}. {name}" for at, name in enumerate(names, 1)}
    return Table(
        "cross_tables",
        "Methods side by side",
        table[["method", "group", "against", *counts]].astype(dict.fromkeys(counts, "Int64")),
        "How the members of each method's groups spread over the styles. The forest's groups are "
        "numbered like the styles that they match best.",
        columns=["method", "group", "against", *alike(styles), *counts],
        about=About.MEMBERS,
        reader="checks",
    )
