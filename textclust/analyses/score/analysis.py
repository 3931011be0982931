"""Read a table with a column of groups, and score them."""

from dataclasses import replace

import pandas as pd

from textclust.algorithms.groups import UNASSIGNED, numbered_by_size
from textclust.analyses.cluster.portraits import centres_of, overview, with_portraits
from textclust.analyses.cluster.rows import StackedSheets
from textclust.analyses.cluster.table import Dataset, in_order_of_id, measurements
from textclust.analyses.score.misfits import with_misfits
from textclust.analyses.score.options import ScoreOptions
from textclust.codes import matching
from textclust.errors import InputError
from textclust.findings.assessment import assess
from textclust.findings.grouping import Grouping, Known
from textclust.findings.naming import describe, number_in
from textclust.readers.plain import GROUPS
from textclust.readers.tables import TableReader
from textclust.result import Result
from textclust.scoring.scaling import IN_WORDS, scaled
from textclust.wording import listed

NOISE = ("-1", "-1.0")
"""What scikit-learn and BERTopic give to a row in no group."""
MOST_GROUPS = 200


def read(options: ScoreOptions, reader: TableReader) -> Dataset:
    """Read and check the groups and the measurements."""
    rows = StackedSheets(reader.tables(options.files, GROUPS, options), options.missing)
    rows.check_alike()
    reader.log.raise_faults()
    column = rows.having("group")[0]
    groups = rows.categories(column)
    groups = groups.mask(groups.isin(NOISE))
    ids, values = rows.ids(), measurements(rows, options.columns)
    reader.log.raise_faults()
    if not 1 <= groups.nunique() <= MOST_GROUPS:
        raise InputError(
            f"{rows.title}: column '{column}' has {groups.nunique():,} groups, where 1 to "
            f"{MOST_GROUPS} can be scored. Name the right column with --groups.",
            option="groups",
        )
    return Dataset.of(ids, values, groups.to_frame(column))


def analyse(table: Dataset, options: ScoreOptions, known: Known) -> Result:
    """Score the user's groups, and build the report."""
    groups, values = table.others.iloc[:, 0], table.values
    labels = numbered_by_size(pd.factorize(groups)[0])
    names = groups[labels != UNASSIGNED].groupby(labels[labels != UNASSIGNED]).first().tolist()
    measured = not values.columns.empty
    grouping = Grouping(
        table.ids,
        labels,
        names,
        scaled(values.to_numpy(float), options.scale) if measured else None,
        options.metric,
        profiles=describe(values, labels, options.min_people)[1] if measured else (),
        reasons=["In no group" if label == UNASSIGNED else None for label in labels],
        member_noun="rows",
        user_numbers=_user_numbers(names),
        is_user_defined=True,
        meanings=_meanings(names, known),
    )
    result = assess(grouping, options, known)
    methods = [f"The groups in column '{groups.name}' were scored as given."]
    if measured:
        result = with_portraits(
            result, values, grouping, centres_of(values, labels, "mean"), "mean", options.min_people
        )
        methods.append(
            f"{options.metric.capitalize()} distances were taken on {listed(values.columns, 20)}, "
            f"{IN_WORDS[options.scale]}."
        )
    result = result.extended(summary=[overview(result)], methods=methods)
    if not measured:  # The verdict is then only that there is none.
        verdict, sizes, *others = result.summary
        result = replace(result, summary=(*others, sizes, verdict))
    return in_order_of_id(with_misfits(result, grouping, options.min_people))


def _user_numbers(names: list[str]) -> list[int] | None:
    numbers = [number for name in names if (number := number_in(name)) is not None]
    return numbers if len(set(numbers)) == len(names) else None


def _meanings(names: list[str], known: Known) -> list[str | None]:
    """The groups that bear a label's name. Numbers and single letters are shared by accident."""
    words = [n for n in names if number_in(n) is None and not (len(n) == 1 and n.isascii())]
    shared = matching(words, () if known.labels is None else known.labels.dropna().astype(str))
    return [name if name in shared else None for name in names]
