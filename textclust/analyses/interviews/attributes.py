"""Themes against what is known of the interviewees."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
import pandas as pd

from textclust.analyses.interviews.material import Material
from textclust.codes import matching
from textclust.disclosure.people import People
from textclust.errors import InputError
from textclust.readers.transcripts.documents import ENDINGS
from textclust.result import Column, Groups, Result, Table, alike
from textclust.scoring.variables import LEVEL, MOST_CATEGORIES, REFERENCE, association, holm
from textclust.wording import counted, listed, quoted

METHOD = (
    "The share of each interview's coded passages on each theme was compared across interviewees' "
    "attributes (numbers split at their median) by the Kruskal-Wallis test, with Holm's correction "
    "across all themes and attributes (Holm, 1979)."
)


def with_attributes(
    result: Result, counts: np.ndarray, material: Material, profiles: pd.DataFrame, min_people: int
) -> Result:
    """Each interview counts once, however long it is."""
    attributes, notes = _by_interview(profiles, material)
    names = list(result.groups["name"])
    shares = pd.DataFrame(100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    people, means, tests = People.of(attributes.index, min_people), [], []
    for column in attributes:
        name, kinds = material.privacy.name(column), _kinds(attributes[column], material)
        if kinds.nunique() > min(MOST_CATEGORIES, max(kinds.count() / 2, 2)):
            notes.append(f"The attribute '{name}' has too many different values to compare.")
            continue
        if (kinds := people.pooled(kinds)).nunique() < 2:
            notes.append(f"The attribute '{name}' has no two values with {min_people} people each.")
            continue
        groups = shares.groupby(kinds)
        means += [(name, kind, len(subset), *subset.mean()) for kind, subset in groups]
        for theme, title in enumerate(names):
            found = association(kinds, shares[theme])
            if found.p:
                most = groups[theme].mean().idxmax()
                tests.append(
                    (name, title, most, found.effect, found.p.value, people.count(kinds == most))
                )
    tested = pd.DataFrame(tests, columns=["attribute", "theme", "most_in", "effect", "p", "people"])
    tested = tested.assign(p_holm=holm(tested["p"])).sort_values("p", kind="stable")
    return result.extended(
        summary=[_finding(tested)],
        tables=[_means_table(means, names), _tests_table(tested.reset_index(drop=True))],
        notes=notes,
        references=[REFERENCE],
    )


def _by_interview(profiles: pd.DataFrame, material: Material) -> tuple[pd.DataFrame, list[str]]:
    """A row of attributes is found by the interview's name, its pseudonym, or its file's name."""
    number = {interview.name: at for at, interview in enumerate(material.interviews)}
    number |= {interview.key: at for at, interview in enumerate(material.interviews)}
    bare = {code: code if code in number else _without_ending(code) for code in profiles.index}
    found = matching(bare.values(), number)
    rows = {number[found[name]]: code for code, name in bare.items() if name in found}
    if not rows:
        names = quoted((interview.name for interview in material.interviews), most=4)
        raise InputError(
            f"No id in the profiles is the name of an interview. Those are {names}.",
            option="profiles",
        )
    missing = [interview.name for at, interview in enumerate(material.interviews) if at not in rows]
    notes = [f"The profiles have no row for {quoted(missing)}."] if missing else []
    if strays := len(profiles) - len(rows):
        notes.append(f"Among the profiles, {counted(strays, 'id')} matched no interview.")
    joined = profiles.loc[list(rows.values())].set_axis(list(rows))
    return joined.reindex(range(len(material.interviews))), notes


def _without_ending(name: str) -> str:
    ending = PurePath(name).suffix
    return name.removesuffix(ending) if ending.lower() in ENDINGS else name


def _kinds(values: pd.Series, material: Material) -> pd.Series:
    if values.dtype.kind != "f":
        return values.map(material.privacy.text, na_action="ignore")
    if values.nunique() <= 3:
        return values.map("{:g}".format, na_action="ignore")
    middle = min(values.median(), values[values < values.max()].max())
    halves = np.where(values <= middle, f"{middle:g} or less", f"over {middle:g}")
    return pd.Series(halves).where(values.notna())


def _finding(tests: pd.DataFrame) -> str:
    clear = tests[tests["p_holm"] < LEVEL]
    if tests.empty:
        return "The themes could not be compared on any of the interviewees' attributes."
    if clear.empty:
        return "No theme differs clearly with the interviewees' attributes."
    findings = (f"'{t.theme}' where {t.attribute} is {t.most_in}" for t in clear.itertuples())
    return f"Some themes come up more with some interviewees: {listed(findings, most=3)}."


def _means_table(rows: list[tuple], names: Sequence[str]) -> Table:
    headers = {f"theme_{at}": name for at, name in enumerate(names, 1)}
    frame = pd.DataFrame(rows, columns=["attribute", "value", "interviews", *headers])
    highest = float(np.max(frame[list(headers)].to_numpy(), initial=1))
    return Table(
        "attributes",
        "Themes by attribute",
        frame,
        note="How much of an interview is about each theme, on average.",
        columns=["attribute", "value", "interviews", *alike(headers, "percent", (0.0, highest))],
        about=Groups("interviews"),
    )


def _tests_table(tests: pd.DataFrame) -> Table:
    return Table(
        "attribute_tests",
        "Themes by attribute, tests",
        tests.drop(columns="people"),
        note=f"A corrected p under {LEVEL} means that chance alone would seldom give such a "
        "difference. The effect (epsilon squared) runs from 0 to 1.",
        columns=[
            *("attribute", "theme", Column("most_in", "Raised most by"), "effect"),
            *alike({"p": "", "p_holm": "p, corrected (Holm)"}, "p"),
        ],
        about=Groups(tests["people"]),
        reader="checks",
    )
