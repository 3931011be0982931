"""From a log to usage patterns, in the steps of Xu and Recker (2012)."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from math import ceil
from typing import TypeVar

import numpy as np
import pandas as pd

from textclust.algorithms.distances import sample
from textclust.algorithms.groups import UNASSIGNED
from textclust.algorithms.latent.fitting import fit
from textclust.algorithms.latent.layout import Layout
from textclust.algorithms.latent.levels import cuts, levelled
from textclust.algorithms.latent.patterns import Patterns
from textclust.analyses.usage import report
from textclust.analyses.usage.closest import closest
from textclust.analyses.usage.feature_table import from_table
from textclust.analyses.usage.features import Features, from_events
from textclust.analyses.usage.identities import (
    SOMEBODY,
    coded_profiles,
    hiding,
    shown_ids,
    without_names,
)
from textclust.analyses.usage.options import UsageOptions
from textclust.analyses.usage.selection import expected_balance, select
from textclust.analyses.usage.study import Study
from textclust.codes import folded
from textclust.errors import InputError
from textclust.findings.assessment import assess
from textclust.findings.grouping import Grouping, Known
from textclust.findings.known import truth
from textclust.progress import announce
from textclust.readers.logs.engines import started
from textclust.readers.logs.events import read_events
from textclust.readers.logs.opening import open_logs
from textclust.readers.tables import TableReader
from textclust.result import About, Result
from textclust.scoring.latent import latent_classes
from textclust.wording import counted, quoted

FEWEST_USERS = 20
MOST_FEATURES = 100
MODELLED_USERS = 3000
"""Patterns hold a large share of users, so a sample shows them. Every user is then matched."""
RESAMPLES = 10
Value = TypeVar("Value")


def read(options: UsageOptions, reader: TableReader) -> Features:
    _check(options)
    if options.features is not None:
        features = from_table(options, reader)
    else:
        sources = open_logs(options.files, options, reader)
        with started(options.engine, options.master) as engine:
            events = read_events(sources, engine, reader, options.skip_users, options.keep_staff)
            features = from_events(events, options, reader)
    if not options.show_names:
        everyone = [*features.table.index, *features.staff, *options.skip_users]
        without_names(reader.log.plans, everyone)
        hidden = hiding(everyone)
        reader.log.redact = lambda text: SOMEBODY if text in options.skip_users else hidden(text)
    return _usable(features, options, reader.log.accounts[0].file)


def analyse(features: Features, options: UsageOptions, known: Known) -> Result:
    study = _study(features, options)
    if known.profiles is not None and not options.show_names:
        others = [*options.skip_users, *features.staff]
        coded = coded_profiles(known.profiles, study.table.index, study.ids, others)
        known = replace(known, profiles=coded)
    grouping = Grouping(
        ids=study.ids.tolist(),
        keys=None if options.show_names else study.table.index.tolist(),
        labels=study.labels,
        names=report.names(study),
        profiles=report.profiles(study),
        features=np.where(study.levels < 0, np.nan, study.levels),
        metric="manhattan",
        structure_features=_amounts(features),
        refit=partial(_refit, study, options),
        resamples=RESAMPLES,
        confidence=study.probability,
        reasons=report.reasons(study),
        member_noun="users",
        group_noun="patterns",
        about=About.MEMBERS,
    )
    result = report.described(assess(grouping, options, known), study, options)
    return report.with_closest_accuracy(
        result, study, truth(grouping, known.labels, options.min_people)
    )


def _amounts(features: Features) -> np.ndarray:
    """Where gaps are looked for. Not in spans: those leap from 0 at the second visit, so even
    users who differ only in how active they are would seem to be of two kinds."""
    amounts = features.table.drop(columns=list(features.spans), errors="ignore")
    amounts = features.table if amounts.empty else amounts
    logs = np.sign(amounts) * np.log1p(amounts.abs())
    return (logs / logs.std()).to_numpy()


def _study(features: Features, options: UsageOptions) -> Study:
    table = features.table
    given = _by_feature(options.cuts, table, "cuts")
    limits = {name: sorted(set(given.get(name) or cuts(table[name]))) for name in table}
    answers = pd.DataFrame({name: levelled(table[name], limits[name]) for name in table})
    levels = np.column_stack([column.cat.codes for _, column in answers.items()])

    rows = sample(len(table), MODELLED_USERS, options.seed)
    ks = range(options.min_classes, options.max_classes + 1)
    classes = latent_classes(
        answers.iloc[rows], ks, options.seed, find_effects=True, bootstrap=options.bootstrap
    )
    announce("Choosing patterns")
    models = [model for model in classes.models.values() if model.identified] or [classes.best]
    balance = expected_balance(classes.best, levels[rows], options)
    selection = select(
        models, classes.best, levels[rows], list(features.roles.values()), options, balance
    )

    sizes = np.bincount(selection.matches(levels) + 1, minlength=len(selection.chosen) + 1)[1:]
    by_size = [selection.chosen[at] for at in np.argsort(-sizes, kind="stable")]
    selection = replace(selection, chosen=by_size)
    labels = selection.matches(levels)
    nearest, probability = closest(levels, labels)
    ids = table.index if options.show_names else shown_ids(table.index, features.id_kinds)
    return Study(features, ids, answers, levels, classes, selection, labels, nearest, probability)


def _refit(study: Study, options: UsageOptions, rows: np.ndarray, seed: int) -> np.ndarray:
    """Do the users of a pattern stay together? Which few themes define it is partly chance, so
    they are followed to their closest new pattern. Four of the models stand in for all."""
    levels, ks = study.levels[rows], sorted({its.k for its in study.selection.classes})
    sizes = tuple(study.levels.max(axis=0) + 1)
    patterns = Patterns.of(Layout(sizes), levels)
    best = fit(patterns, study.classes.best.k, seed, starts=4)
    models = [best, *(fit(patterns, k, seed, starts=1) for k in ks[1 :: ceil(len(ks) / 3)])]
    roles = list(study.features.roles.values())
    selection = select(models, best, levels, roles, options, study.selection.balance, most=50)
    nearest, _ = closest(levels, selection.matches(levels))
    return np.where(study.labels[rows] == UNASSIGNED, UNASSIGNED, nearest)


def _check(options: UsageOptions) -> None:
    has_table = options.features is not None
    if bool(options.files) == has_table:
        raise InputError("Give either logs or, with --features, a row per user.", option="files")
    for option in ("time", "event", "count", "kinds", "define") if has_table else ():
        if isinstance(given := getattr(options, option), pd.DataFrame) or given:
            raise InputError(f"'{option}' is for logs, not for --features.", option=option)
    if options.min_classes > options.max_classes:
        raise InputError("--min-classes is more than --max-classes.", option="min_classes")
    if (options.smallest or 0) > (options.largest or 100):
        raise InputError("--smallest is more than --largest.", option="smallest")


def _usable(features: Features, options: UsageOptions, file: str) -> Features:
    """The features that vary, with users in an order that neither rows nor names decide."""
    table = features.table
    if options.columns:
        table = table[list(_by_feature(dict.fromkeys(options.columns), table, "columns"))]
    if len(table) < FEWEST_USERS:
        staff = f" besides {len(features.staff):,} of staff" if features.staff else ""
        raise InputError(
            f"{file} has {counted(len(table), 'user')}{staff}; patterns need at least"
            f" {FEWEST_USERS}.",
            option="files" if options.files else "features",
        )
    roles = {**features.roles, **_by_feature(options.roles, table, "roles")}
    _by_feature(options.cuts, table, "cuts")
    varies = table.nunique() > 1
    if not 2 <= varies.sum() <= MOST_FEATURES:
        raise InputError(
            f"Patterns need 2 to {MOST_FEATURES} features on which users differ, and {file} gives"
            f" {varies.sum():,}.",
            option="columns",
        )
    notes = list(features.notes)
    if not varies.all():
        notes.append(f"All users are alike in {quoted(table.columns[~varies])}: left out.")
    table = table.loc[:, varies].sort_index()
    table = table.sort_values(sorted(table.columns), ascending=False, kind="stable")
    return replace(features, table=table, roles={c: roles[c] for c in table}, notes=tuple(notes))


def _by_feature(given: Mapping[str, Value], names: Iterable[str], option: str) -> dict[str, Value]:
    """The same, under the features' own spelling."""
    known = {folded(name): name for name in names} | {name: name for name in names}
    found = {key: known.get(key) or known.get(folded(key)) for key in given}
    if unknown := [key for key, name in found.items() if name is None]:
        raise InputError(
            f"There is no feature {quoted(unknown, last='or')}, which '{option}' names. "
            f"The features are {quoted(names, 30)}.",
            option=option,
        )
    return {name: given[key] for key, name in found.items() if name}
