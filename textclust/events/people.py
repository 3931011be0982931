"""Who the users of a log are, and which of them are left out."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textclust.codes import commonest_spellings, matching, one_spelling, tidied
from textclust.errors import InputError
from textclust.events.engines import Engine
from textclust.events.faults import Reason
from textclust.plan import Plan
from textclust.wording import quoted

NOBODY = frozenset({"", "-", "–", "—", "n/a", "null", "nan", "#n/a"})
_AS = " (?:as|como|come|als|comme|en tant que) "
# Events have few different names, so a rule is tried once on each and not on every row.
STAFF = """
SELECT who FROM {entries} AS e WHERE who IN (
    SELECT who FROM {entries} AS m WHERE regexp_matches(description, {either})
    UNION ALL SELECT who FROM {entries} AS m
    WHERE event IN (SELECT event FROM spellings WHERE regexp_matches(event, {either}))
) GROUP BY who
HAVING bool_or(regexp_matches(event, {staff}) OR regexp_matches(description, {staff}))
    OR bool_and(regexp_matches(event, {system}) OR regexp_matches(description, {system}))
"""


def staff_in(engine: Engine, entries: str, plans: Sequence[Plan]) -> set[str]:
    """Find those who did anything that the plans mark as `staff`, or only `system` chores."""
    staff, system = (
        {p.settings.get(rule, "") for p in plans} - {""} for rule in ("staff", "system")
    )
    if not staff | system:
        return set()
    query = STAFF.format(
        entries=entries,
        staff=_any_of(staff),
        system=_any_of(system),
        either=_any_of(staff | system),
    )
    return set(engine.fetch(query)["who"])


def _any_of(acts: set[str]) -> str:
    """Return, as an SQL literal, a pattern for texts that start with one of the acts."""
    pattern = rf"(?i)^(?:the user with (?:the )?id \S+ )?(?:{'|'.join(sorted(acts)) or '$.'})"
    try:
        pc.match_substring_regex(pa.array([""]), pattern)
    except pa.ArrowInvalid as error:
        raise InputError(f"The plan's rule for staff: {error}.", option="plan") from error
    return "'" + pattern.replace("'", "''") + "'"


def people_of(seen: pd.DataFrame, skipped: Sequence[str], staff: set[str]) -> pd.DataFrame:
    """Give each `who` one `name` for all its spellings, and a `fault`."""
    names = seen["who"].map(tidied).astype("str").str.removeprefix("mailto:")
    # Letter case may tell two codes apart, but not two full names or e-mail addresses.
    usual = commonest_spellings({*names[names.str.contains("[ @]")].tolist()})
    names = names.map(lambda name: usual.get(name, name))
    if seen["source"].nunique() > 1:
        names = names.map(one_spelling(in_file for _, in_file in names.groupby(seen["source"])))
    # Moodle writes `Ann Lee as Bo Kim` for what staff do in a student's place.
    known = set(names.tolist())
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
    """Return the input's spelling of the users to leave out."""
    found = matching(named, users) if named else {}
    if unknown := [name for name in named if name not in found]:
        raise InputError(f"There is no user {quoted(unknown, last='or')}.", option="skip_users")
    return list(found.values())
