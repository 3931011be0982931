"""The way from models to patterns, for a reader who wants to check it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from textclust.analyses.usage.itemsets import Itemset
from textclust.analyses.usage.options import UsageOptions
from textclust.analyses.usage.selection import CLEAR, Selection
from textclust.analyses.usage.study import Study
from textclust.analyses.usage.themes import Theme
from textclust.findings.latent.models import with_models
from textclust.readers.grid import letters
from textclust.result import About, Column, Named, Result, Table
from textclust.wording import counted, listed

ITEMSETS_SHOWN = 40


def tables(study: Study, options: UsageOptions) -> list[Table]:
    return [_steps(study, options), _levels(study), _classes(study), _itemsets(study)]


def with_diagnostics(result: Result, study: Study) -> Result:
    """Add the tables on the latent class models, at the back.

    Classes are a step on the way, and get letters, so that nobody takes class 1 for pattern 1.
    """

    def lettered(text: str) -> str:
        return re.sub(r"^Class (\d+)", lambda found: f"Class {letters(int(found[1]) - 1)}", text)

    def for_checking(table: Table) -> Table:
        columns = [
            replace(
                table.column(name), name=lettered(name), label=lettered(table.column(name).label)
            )
            for name in table.value
        ]
        frame = table.value.rename(columns=lettered)
        note = table.note + " These classes are not the patterns." * ("Class A" in frame)
        return replace(table, value=frame, columns=columns, note=note, reader="checks")

    full = with_models(result, study.classes)
    added = [table for name, table in full.tables.entries.items() if name not in result.tables]
    tables = [*map(for_checking, added), *result.tables.entries.values()]
    return replace(full, tables=Named(tables), charts=result.charts)


def what_stopped(study: Study, options: UsageOptions) -> str | None:
    """The rule that left fewer patterns than were wanted."""
    selection, found = study.selection, len(study.selection.chosen)
    if found >= (options.k or 2):
        return None
    if found:
        cause = "no other itemset of a balanced size excludes the users of " + (
            "it" if found == 1 else "all these"
        )
        return (
            f"Only {counted(found, 'pattern')} qualified: {cause} (see --smallest and --support)."
        )
    themes = Counter(theme for user_class in selection.classes for theme in user_class.themes)
    if not themes:
        cause = f"no class has over {options.theme_share:g}% of its users at one level or two"
        return f"No pattern qualified: {cause} of any feature (see --theme-share)."
    if max(themes.values()) < selection.least_classes:
        cause = f"no theme is shared by {options.support:g}% of the classes (see --support)"
    else:
        cause = f"no frequent itemset holds {_balance(selection)}{_cohesion(study, options)}"
        cause += " (see --smallest and --largest)"
    return f"No pattern qualified: {cause}."


def cautions(study: Study) -> list[str]:
    notes = []
    if len(study.classes.answers) < len(study.table):
        notes.append(
            f"Models and patterns come from a seeded sample of {len(study.classes.answers):,} "
            f"users. All {len(study.table):,} were then matched to the patterns."
        )
    if study.selection.widened:
        notes.append(
            "Too few patterns were of the usual, balanced size, so a pattern was allowed to hold "
            f"{_balance(study.selection)}."
        )
    return notes


def methods(study: Study, options: UsageOptions) -> list[str]:
    sample = len(study.classes.answers)
    sampled = f", in a seeded sample of {sample:,} users" * (sample < len(study.table))
    return [
        f"Following Xu and Recker (2012), {counted(study.table.shape[1], 'feature')} were cut into "
        f"ordered levels, and patterns were drawn from the classes of several models{sampled}.",
        "For each class larger than min(N/10, N/k), a theme was one level or two adjacent levels "
        f"holding over {options.theme_share:g}% of its users.",
        f"Among the itemsets of themes with {options.support:g}% support that held "
        f"{_balance(study.selection)}{_cohesion(study, options)}, "
        "mutually exclusive ones were chosen for the most roles, "
        "then themes (each weighted by minus the log of its share of users), then users.",
        "Each user's closest pattern came from a latent class model in which matching users were "
        "fixed in their pattern; stability follows those users to their closest refitted pattern.",
    ]


def _balance(selection: Selection) -> str:
    return "{:.3g}% to {:.3g}% of users".format(*selection.balance)


def _cohesion(study: Study, options: UsageOptions) -> str:
    words = f", over {options.theme_share:g}% of them from one class of the best model"
    return words if study.classes.best.relative_entropy >= CLEAR else ""


def _steps(study: Study, options: UsageOptions) -> Table:
    selection, ks = (
        study.selection,
        sorted({user_class.k for user_class in study.selection.classes}),
    )
    kept = [user_class for user_class in selection.classes if user_class.kept]
    sizes = Counter(itemset.themes.bit_count() for itemset in selection.itemsets.found)
    by_size = listed((f"{n:,} of {size}" for size, n in sorted(sizes.items())), 30)
    bounded = " Only the most promising of each size were followed." * (
        not selection.itemsets.complete
    )
    roles = listed(sorted(set(study.features.roles.values())))
    rows = [
        ("Features", study.table.shape[1], f"Their roles: {roles}."),
        ("Levels", int(study.answers.nunique().sum()), "Each feature is cut into ranges."),
        ("Latent class models", len(ks), f"With {ks[0]} to {ks[-1]} classes."),
        ("Classes kept", len(kept), f"Of {len(selection.classes)}; the others are too small."),
        (
            "Themes",
            len(selection.itemsets.themes),
            f"Levels that hold over {options.theme_share:g}% of a class's users.",
        ),
        (
            "Frequent itemsets",
            sizes.total(),
            f"Themes that {selection.least_classes} or more classes and {selection.balance[0]:.3g}%"
            f" or more of users share. By number of themes: {by_size or 'none'}.{bounded}",
        ),
        (
            "Balanced itemsets",
            len(selection.candidates),
            f"They hold {_balance(selection)}{_cohesion(study, options)}.",
        ),
        ("Patterns", len(selection.chosen), "The best that cannot have a user in common."),
    ]
    columns = ["step", "number", "explanation"]
    frame = pd.DataFrame(rows, columns=columns)
    return Table(
        "steps",
        "From features to patterns",
        frame,
        columns=columns,
        about=About.NOBODY,
        reader="checks",
    )


def _levels(study: Study) -> Table:
    rows = [
        (name, study.features.roles[name], level + 1, study.values(at, level, level), users)
        for at, name in enumerate(study.answers)
        for level, users in enumerate(study.answers[name].value_counts(sort=False))
    ]
    columns = ["feature", "role", "level", "values", "users"]
    frame = pd.DataFrame(rows, columns=columns)
    note = "How each feature was cut. To set your own limits, use `cuts` in study.toml."
    return Table(
        "levels", "Levels", frame, note, columns=columns, about=About.MEMBERS, reader="checks"
    )


def _with_themes(
    frame: pd.DataFrame, themes: Iterable[Iterable[Theme]], study: Study
) -> pd.DataFrame:
    """Adds a column per feature, with the range that each row's theme gives it."""
    ranges = [{study.table.columns[t.feature]: study.values(*t) for t in row} for row in themes]
    wide = pd.DataFrame(ranges, columns=study.table.columns, dtype="str")
    return frame.join(wide.rename(columns={name: f"{name} (feature)" for name in frame}))


def _classes(study: Study) -> Table:
    classes = study.selection.classes
    rows = [
        (user_class.k, user_class.users, "yes" if user_class.kept else "too small")
        for user_class in classes
    ]
    frame = pd.DataFrame(rows, columns=["model", "users", "kept"])
    frame = _with_themes(frame, (user_class.themes for user_class in classes), study)
    note = "Every class of every model, with the ranges that most of its users are in."
    return Table(
        "classes",
        "Classes and their themes",
        frame,
        note,
        columns=[Column("model", "Classes in model"), *frame],
        about=About.MEMBERS,
        reader="checks",
    )


def _itemsets(study: Study) -> Table:
    selection = study.selection
    others = [itemset for itemset in selection.candidates if itemset not in selection.chosen]
    shown = [*selection.chosen, *others[:ITEMSETS_SHOWN]]
    rows = [
        (
            _outcome(itemset, selection.chosen),
            itemset.roles.bit_count(),
            itemset.themes.bit_count(),
            itemset.weight,
            100 * itemset.size / len(study.classes.answers),
            itemset.classes.bit_count(),
        )
        for itemset in shown
    ]
    frame = pd.DataFrame(rows, columns=["outcome", "roles", "themes", "weight", "users", "classes"])
    frame = _with_themes(frame, map(selection.itemsets.themes_of, shown), study)
    note = (
        "The patterns, then the best of the other itemsets of a balanced size. More roles come "
        "first, then more weight: a theme weighs the more, the fewer users have it, and "
        "an itemset loses weight if it mixes clearly separate classes."
    )
    note = note if rows else "No frequent itemset is of a balanced size."
    return Table(
        "itemsets",
        "Frequent itemsets",
        frame,
        note,
        columns=[Column("users", format="percent"), *frame],
        about=About.MEMBERS,
        reader="checks",
    )


def _outcome(itemset: Itemset, chosen: list[Itemset]) -> str:
    if itemset in chosen:
        return f"chosen as pattern {chosen.index(itemset) + 1}"
    overlaps = [number for number, other in enumerate(chosen, 1) if not itemset.excludes(other)]
    return f"overlaps pattern {listed(overlaps)}" if overlaps else "beyond the number asked for"
