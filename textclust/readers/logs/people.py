"""Who the users of a log are, and which of them are left out."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textclust.codes import commonest_spellings, matching, one_spelling, tidied
from textclust.errors import InputError
from textclust.plan import Plan
from textclust.readers.logs.engines import Engine
from textclust.readers.logs.faults import Reason
from textclust.wording import quoted

NOBODY = frozenset({"", "-", "–", "—", "n/a", "null", "nan", "#n/a"})
_AS = " (?:as|como|come|als|comme|en tant que) "
STAFF = """
SELECT who FROM {entries} AS e WHERE who IN (SELECT who FROM {entries} AS m WHERE {either})
GROUP BY who HAVING bool_or({staff}) OR bool_and({system})
"""


def staff_in(engine: Engine, entries: str, plans: Sequence[Plan]) -> set[str]:
    """Those who did anything that the plans mark as `staff`, or nothing but `system` chores."""
    rules = {"staff": ["staff"], "system": ["system"], "either": ["staff", "system"]}
    tests = {
        name: _does({plan.settings.get(rule, "") for plan in plans for rule in its} - {""})
        for name, its in rules.items()
    }
    return set(engine.fetch(STAFF.format(entries=entries, **tests))["who"])


def _does(acts: set[str]) -> str:
    """SQL for whether a row's event or description starts with one of the patterns."""
    pattern = rf"(?i)^(?:the user with (?:the )?id \S+ )?(?:{'|'.join(sorted(acts))})"
    try:
        pc.match_substring_regex(pa.array([""]), pattern)
    except pa.ArrowInvalid as error:
        raise InputError(f"The plan's rule for staff: {error}.", option="plan") from error
    literal = "'" + pattern.replace("'", "''") + "'"
    test = f"(regexp_matches(event, {literal}) OR regexp_matches(description, {literal}))"
    return test if acts else "false"


def people_of(seen: pd.DataFrame, skipped: Sequence[str], staff: set[str]) -> pd.DataFrame:
    """For each `source` and `who`: one `name` for all its spellings, and a `fault`."""
    names = seen["who"].map(tidied).astype("str").str.removeprefix("mailto:")
    # Letter case may tell two codes apart, but not two full names or e-mail addresses.
    usual = commonest_spellings(set(names[names.str.contains("[ @]")]))
    names = names.map(lambda name: usual.get(name, name))
    names = names.map(one_spelling(its for _, its in names.groupby(seen["source"])))
    # Moodle writes `Ann Lee as Bo Kim` for what staff do in a student's place.
    known = set(names)
    posing = [name for name in names[names.str.contains(_AS)] if known & set(re.split(_AS, name))]
    reasons = [
        (names.isin(skipped_users(skipped, names)), Reason.SKIPPED),
        (names.str.lower().isin(NOBODY), Reason.NOBODY),
        (names.isin(posing), Reason.POSING),
        (names.isin(names[seen["who"].isin(staff)]), Reason.STAFF),
    ]
    fault = pd.Series(0, seen.index).case_when([(rows, int(why)) for rows, why in reasons])
    return seen[["who"]].assign(name=names, fault=fault).drop_duplicates("who")


def skipped_users(named: Sequence[str], users: Iterable[str]) -> list[str]:
    """The input's own spelling of the users to leave out."""
    found = matching(named, users) if named else {}
    if unknown := [name for name in named if name not in found]:
        raise InputError(f"There is no user {quoted(unknown, last='or')}.", option="skip_users")
    return list(found.values())
