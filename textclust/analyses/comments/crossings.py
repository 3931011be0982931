"""Who raises which theme: the themes against the closed questions and any profiles."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from textclust.analyses.comments.options import CommentsOptions
from textclust.analyses.comments.outcome import Outcome
from textclust.analyses.comments.sections import SHARE, shares
from textclust.codes import matching, naturally
from textclust.disclosure.people import People
from textclust.findings.columns import widened
from textclust.progress import track
from textclust.result import Column, Groups, Result, Table, alike
from textclust.scoring import variables
from textclust.wording import counted, listed, quoted

MOST_STEPS = 11
"""Numbers with more values than a rating scale has are cut at their quartiles."""
KEYS = ["question", "theme", "variable"]
METHOD = (
    "Each theme was tested against each closed question by the chi-square test or, where an"
    " expected count was under 5, Fisher's exact test, with Holm's correction over all these tests"
    " (Holm, 1979)."
)


def with_crossings(
    result: Result, outcome: Outcome, profiles: pd.DataFrame | None, options: CommentsOptions
) -> Result:
    closed, ids = outcome.survey.closed, outcome.survey.ids
    notes = []
    if profiles is not None:
        found = matching(profiles.index, ids)
        matched = profiles[profiles.index.isin(found)].rename(index=found)
        closed = widened(closed, matched[~matched.index.duplicated()].reindex(ids))
        if strays := len(profiles) - len(matched):
            notes.append(f"Among the profiles, {counted(strays, 'id')} matched no respondent.")
    if closed.columns.empty:
        return result
    tests: list[tuple[object, ...]] = []
    cells: list[tuple[object, ...]] = []
    for question, variable, kinds, assigned in track(
        [*_pairs(outcome, closed, options)], "Testing"
    ):
        for code in outcome.order:
            has, key = assigned[:, code], (question, outcome.names[code], variable)
            if min(has.sum(), (~has).sum()) >= options.min_people:
                one = variables.association(has, kinds.codes, options.seed)
                total, count, fewest = _counts(has, kinds, options.min_people)
                top = (count / total).argmax()
                tests.append(
                    (
                        *key,
                        one.strength,
                        kinds.categories[top],
                        _least_percent(top, total, count, fewest, options.min_people),
                        100 * has.mean(),
                        one.effect,
                        one.test,
                        len(has),
                        one.p.value if one.p else np.nan,
                    )
                )
                rows = zip(kinds.categories, total, count, fewest, strict=True)
                cells += ((*key, *row) for row in rows)
    if not tests:
        sentence = "Too few people share a theme to compare it on the closed questions."
        return result.extended(summary=[sentence], notes=notes, last=True)
    table = _tests(tests)
    return result.extended(
        summary=[_summary(table.value)],
        tables=[table, _details(cells, table.value)],
        notes=notes,
        methods=[METHOD],
        references=[variables.REFERENCE],
        last=True,
    )


def _pairs(
    outcome: Outcome, closed: pd.DataFrame, options: CommentsOptions
) -> Iterator[tuple[str, str, pd.Categorical, np.ndarray]]:
    """For each open and closed question, the categories and codes of those who answered both."""
    answers = outcome.answers[~outcome.answers["is_empty"]]
    for question, responses in answers.groupby("question", sort=False):
        people = People.of(responses["respondent"].to_numpy(), options.min_people)
        for variable, values in closed.iloc[responses["respondent"]].reset_index(drop=True).items():
            kinds = people.pooled(_categories(values))
            if 1 < kinds.nunique() <= variables.MOST_CATEGORIES:
                known = kinds.notna().to_numpy()
                ordered = pd.Categorical(kinds[known], sorted(kinds[known].unique(), key=naturally))
                yield question, variable, ordered, outcome.codings.assigned[responses.index[known]]


def _categories(values: pd.Series) -> pd.Series:
    if values.dtype.kind != "f":
        return values.astype("str")
    if values.nunique() <= MOST_STEPS:
        return values.map("{:g}".format, na_action="ignore").astype("str")
    # By rank alone, since a band's ends would be single people's values.
    quarter = np.ceil(4 * values.rank(pct=True))
    names = {1: "1. Lowest quarter", 2: "2. Second", 3: "3. Third", 4: "4. Highest quarter"}
    return quarter.map(names).astype("str")


def _counts(has: np.ndarray, kinds: pd.Categorical, least: int) -> tuple[np.ndarray, ...]:
    """Return each category's people, those with the theme, and the fewest behind its percent.

    Who has the theme is listed, so a share of nearly none or nearly all would tell of single
    people's closed answers. The hidden cells are what the total leaves, so they need enough too.
    """
    total = np.bincount(kinds.codes)
    count = np.bincount(kinds.codes[has], minlength=len(total))
    fewest = np.minimum(count, total - count)
    for at in np.argsort(fewest, kind="stable"):
        hidden = fewest < least
        if hidden.any() and min(count[hidden].sum(), (total - count)[hidden].sum()) < least:
            fewest[at] = 0
    return total, count, fewest


def _least_percent(
    top: np.intp, total: np.ndarray, count: np.ndarray, fewest: np.ndarray, least: int
) -> float:
    """Return a lower bound of the highest percent, which is known from totals if that is hidden."""
    hidden = fewest < least
    if not hidden[top]:
        return float(np.floor(100 * count[top] / total[top]))
    most = min(total[top], count[hidden].sum()) - least
    share = max(count[hidden].sum() / total[hidden].sum(), (count[top] >= most) * most / total[top])
    return float(np.floor(100 * share))


def _tests(rows: list[tuple[object, ...]]) -> Table:
    figures = ["commonest_among", "at_least", "overall", "effect", "test", "respondents", "p"]
    frame = pd.DataFrame(rows, columns=[*KEYS, "finding", *figures])
    frame["p_holm"] = variables.holm(frame["p"])
    differs = frame["p_holm"] < variables.LEVEL
    frame["finding"] = (frame["finding"] + " difference").where(differs, "No clear difference")
    frame[figures[:2]] = frame[figures[:2]].where(differs)
    return Table(
        "theme_tests",
        "Themes by answers, tests",
        frame.sort_values(["p_holm", "p"], ignore_index=True),
        f"A corrected p under {variables.LEVEL} means that chance alone would seldom make a theme's"
        " share differ this much between the answers. It does not show a cause.",
        columns=[
            Column("at_least", "Of them, at least", "percent"),
            Column("overall", "Of all", "percent"),
            Column("effect", "Cramér's V"),
            *alike({"p": "p", "p_holm": "p, corrected (Holm)"}, "p"),
            *frame,
        ],
        about=Groups("respondents", keys=KEYS),
    )


def _details(rows: list[tuple[object, ...]], tests: pd.DataFrame) -> Table:
    frame = pd.DataFrame(rows, columns=[*KEYS, "answer", "respondents", "count", "fewest"])
    frame = tests[[*KEYS, "finding"]].merge(frame)
    figures = shares(frame.pop("count"), frame["respondents"])
    people = dict.fromkeys(figures, frame.pop("fewest").to_numpy())
    frame = frame.assign(**figures)
    return Table(
        "themes_by_answer",
        "Themes by answers",
        frame,
        "Of the respondents who gave each answer, the percent with the theme. The clearest"
        " differences come first. A percent is hidden where it would give away a few people's"
        " answers; the tests then give a bound.",
        columns=[*SHARE, *frame],
        about=Groups({"respondents": "respondents", **people}, keys=[*KEYS, "finding", "answer"]),
    )


def _summary(tests: pd.DataFrame) -> str:
    clear = tests[tests["p_holm"] < variables.LEVEL].drop_duplicates(["theme", "variable"])
    if clear.empty:
        tested = counted(tests["variable"].nunique(), "closed question")
        return f"No theme clearly differs with the answers to the {tested} tested."
    pairs = (
        f"“{row.theme}” with {quoted([row.commonest_among])} under {quoted([row.variable])}"
        # Where the percent is hidden, its bound may be no higher than everybody's.
        + f" (at least {row.at_least:.0f}% of them, against {row.overall:.0f}% of all)"
        * (row.at_least > row.overall + 5)
        for row in clear.itertuples()
    )
    return f"Some themes go with closed answers by more than chance: {listed(pairs, 3)}."
