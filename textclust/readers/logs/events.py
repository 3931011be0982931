"""From the rows of the logs to a table of events in whole numbers, with every row accounted for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from textclust.codes import commonest_spellings, one_spelling
from textclust.errors import InputError
from textclust.progress import announce
from textclust.readers import numbers
from textclust.readers.log import PLACES_SHOWN
from textclust.readers.logs.columns import (
    DESCRIBED_USER,
    NOBODY,
    ROLES,
    SKIPPED,
    is_described,
    skipped_users,
)
from textclust.readers.logs.engines import Engine
from textclust.readers.logs.overlaps import REPEATED, without_repeats
from textclust.readers.logs.sources import Source, Streamed
from textclust.readers.logs.times import read_hours
from textclust.readers.tables import TableReader
from textclust.wording import counted

# Takes minutes and seconds out of each time. A large number counts from 1970 in some unit.
MOMENTS = """
SELECT source, moment,
    CASE WHEN epoch IS NOT NULL THEN '@' || CAST(CAST(floor(epoch / 3600) AS BIGINT) AS TEXT)
        WHEN minute IS NULL THEN moment
        WHEN length(moment) = colon + 5 AND second IS NOT NULL THEN left(moment, colon) || '00'
        ELSE left(moment, colon) || '00' || ltrim(substr(moment, colon + 3), ':.,0123456789')
    END AS hour,
    CAST(coalesce(epoch % 3600, 60 * minute + coalesce(second, 0), 0) AS INT) AS seconds
FROM (
    SELECT *,
        CASE WHEN colon > 0 THEN TRY_CAST(substr(moment, colon + 1, 2) AS INT) END AS minute,
        CASE WHEN substr(moment, colon + 3, 1) = ':'
            THEN TRY_CAST(substr(moment, colon + 4, 2) AS INT) END AS second,
        CASE WHEN number BETWEEN 1e8 AND 1e19
            THEN floor(number / pow(1000, floor((log10(number) - 8) / 3))) END AS epoch
    FROM (
        SELECT *, strpos(moment, ':') AS colon,
            CASE WHEN strpos(moment, ':') = 0 THEN TRY_CAST(moment AS DOUBLE) END AS number
        FROM (SELECT DISTINCT source, moment FROM {entries} AS e) AS different
    ) AS marked
) AS split
"""
SPELLINGS = "SELECT component, event, count(*) AS n FROM {entries} AS e GROUP BY component, event"
EVENTS = """
SELECT CAST(e.source AS INT) AS source, u.person, k.kind, a.n, r.person AS receiver,
    t.second, t.day,
    CAST(CASE WHEN e.broken THEN 1
        WHEN u.fault = 3 AND t.second IS NULL AND k.blank THEN 2
        WHEN u.fault > 0 THEN u.fault
        WHEN t.second IS NULL THEN 5
        ELSE a.fault
    END AS SMALLINT) AS fault, e.line
FROM {entries} AS e
JOIN (
    SELECT m.source, m.moment, h.start + m.seconds AS second, CAST(h.day AS INT) AS day
    FROM moments AS m JOIN hours AS h ON m.source = h.source AND m.hour = h.hour
) AS t ON e.source = t.source AND e.moment = t.moment
JOIN kinds AS k ON e.component = k.component AND e.event = k.event
JOIN amounts AS a ON e.amount = a.amount
JOIN people AS u ON e.who = u.who
LEFT JOIN people AS r ON e.receiver = r.who
"""
_VERB = r"^https?://(?:\S*verbs?[/#]|activitystrea\.ms/(?:\S*/)?)(\S+)$"
_AS = " (?:as|como|come|als|comme|en tant que) "
FAULTS = {
    2: "empty row",
    3: "no user: the system's own event, or a blank",
    4: SKIPPED,
    5: "the time cannot be read",
    6: "the count is not a number from 0 up",
    7: "the count is 0",
    8: "done by someone who was logged in as another user",
    REPEATED: "also in another file, which overlaps this one",
}
FIRST_FAULTS = f"""
SELECT source, fault, line FROM (
    SELECT source, fault, line,
        row_number() OVER (PARTITION BY source, fault ORDER BY line) AS place
    FROM {{events}} WHERE fault > 0 AND line IS NOT NULL
) AS ranked WHERE place <= {PLACES_SHOWN}
"""


@dataclass(frozen=True)
class Events:
    engine: Engine
    table: str
    """The engine's table of `person`, `kind`, `n`, `second`, `day` and `receiver`.
    Only rows with a `fault` of 0 count."""
    people: pd.Index
    """What the log calls each `person`."""
    kinds: pd.DataFrame
    """The `component` and `event` of each `kind`."""
    has_clock: bool
    columns: Sequence[Mapping[str, str]]
    """For each source, its column for each role."""

    def fetch(self, query: str, **numbers: int) -> pd.DataFrame:
        """The result of a query in which `{events}` stands for the table."""
        return self.engine.fetch(query.format(events=self.table, **numbers))


def read_events(
    sources: Sequence[Source], engine: Engine, skipped: Sequence[str], reader: TableReader
) -> Events:
    roles = [role for role in ROLES if any(role in source.columns for source in sources)]
    engine.load("raw", sources, roles)
    announce("Checking users and times")
    entries = _entries(sources, roles)
    engine.store("moments", MOMENTS.format(entries=entries))
    titles = [source.sheet.title for source in sources]

    def distinct(columns: str, table: str = entries) -> pd.DataFrame:
        return engine.fetch(f"SELECT DISTINCT {columns} FROM {table} AS t")

    hours = read_hours(distinct("source, hour", "moments"), titles, reader)
    people, names = _people(distinct("source, who"), skipped)
    kinds, labels = _kinds(engine.fetch(SPELLINGS.format(entries=entries)))
    amounts = _amounts(distinct("amount"), reader.decimal)
    lookups = {"hours": hours, "people": people, "kinds": kinds, "amounts": amounts}
    for name, frame in lookups.items():
        engine.put(name, frame)
    engine.store("events", EVENTS.format(entries=entries))
    clock = engine.fetch("SELECT count(*) AS n FROM moments WHERE seconds > 0")["n"].item()
    has_clock = bool(clock) or (hours["start"] % 86_400).nunique() > 2
    table = without_repeats(engine, has_clock) if len(sources) > 1 else "events"
    _account(sources, engine, table, reader)
    return Events(engine, table, names, labels, has_clock, [source.columns for source in sources])


def _entries(sources: Sequence[Source], roles: Sequence[str]) -> str:
    """Some logs have the user inside a description, or the day in a column of its own."""
    texts = {role: role if role in roles else f"'{absent}'" for role, absent in ROLES.items()}
    if "surname" in roles:
        texts["who"] = "trim(who || ' ' || surname)"
    described = [str(at) for at, s in enumerate(sources) if is_described(s.sheet, s.columns["who"])]
    if described:
        found = f"regexp_extract(who, '{DESCRIBED_USER}', 1)"
        texts["who"] = (
            f"CASE WHEN source IN ({', '.join(described)}) THEN {found} ELSE {texts['who']} END"
        )
    if "day" in roles:
        texts["moment"] = "trim(day || ' ' || moment)"
    columns = ", ".join(f"{text} AS {role}" for role, text in texts.items())
    return f"(SELECT source, line, broken, {columns} FROM raw)"


def _tidy(texts: pd.Series) -> pd.Series:
    return texts.str.replace("[\\s\xa0\u3000\u200b\ufeff]+", " ", regex=True).str.strip()


def _people(seen: pd.DataFrame, skipped: Sequence[str]) -> tuple[pd.DataFrame, pd.Index]:
    names = _tidy(seen["who"]).str.normalize("NFC").str.removeprefix("mailto:")
    names = _in_one_case(names)
    names = names.map(one_spelling(its for _, its in names.groupby(seen["source"])))
    fault = 3 * names.str.lower().isin(NOBODY) + 4 * names.isin(skipped_users(skipped, names))
    fault = fault.clip(upper=4).mask((fault == 0) & _logged_in_as_another(names), 8)
    person, distinct = pd.factorize(names.where(fault == 0), sort=True)
    people = seen[["who"]].assign(person=person.astype("int32"), fault=fault)
    return people.drop_duplicates("who"), distinct


def _in_one_case(names: pd.Series) -> pd.Series:
    """Letter case may tell two codes apart, but not two full names or e-mail addresses."""
    usual = commonest_spellings(set(names[names.str.contains("[ @]")]))
    return names.map(lambda name: usual.get(name, name))


def _logged_in_as_another(names: pd.Series) -> pd.Series:
    """Moodle writes `Ann Lee as Bo Kim` for what staff do in a student's place."""
    joined = names[names.str.contains(_AS)]
    known = set(names)
    return names.isin([name for name in joined if known & set(re.split(_AS, name))])


def _kinds(seen: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """An xAPI verb is an address that ends in its name. A kind has its commonest spelling."""
    tidy = seen[["component", "event"]].apply(_tidy)
    tidy["event"] = tidy["event"].str.replace(_VERB, r"\1", regex=True)
    plain = tidy.apply(lambda texts: texts.str.normalize("NFKC").str.casefold().str.rstrip("."))
    kind = plain.groupby(["component", "event"]).ngroup().astype("int32")
    spellings = tidy.assign(kind=kind, n=seen["n"]).sort_values(["n", "component", "event"])
    labels = spellings.groupby("kind")[["component", "event"]].last()
    return seen.assign(kind=kind, blank=tidy["event"] == ""), labels


def _amounts(seen: pd.DataFrame, decimal: str | None) -> pd.DataFrame:
    texts = _tidy(seen["amount"])
    mark = numbers.MARKS.get(decimal or "") or numbers.decimal_mark(texts)

    def amount(text: str) -> float:
        try:
            return numbers.number_of(text, mark) if numbers.is_number(text) else -1
        except ValueError as error:
            raise InputError(f"The count '{text}' {error}.", option="decimal") from error

    n = texts.map(amount).astype(float)
    return seen.assign(n=n, fault=6 * (n < 0) + 7 * (n == 0))


def _account(sources: Sequence[Source], engine: Engine, table: str, reader: TableReader) -> None:
    counts = engine.fetch(
        f"SELECT source, fault, count(*) AS n FROM {table} GROUP BY source, fault"
    )
    first = engine.fetch(FIRST_FAULTS.format(events=table)).sort_values("line")
    for number, source in enumerate(sources):
        account = source.sheet.account
        its = counts[counts["source"] == number].set_index("fault")["n"].sort_index()
        if isinstance(source, Streamed):
            account.read = int(its.sum())
        for fault, n in its.drop(0, errors="ignore").items():
            lines = first["line"][(first["source"] == number) & (first["fault"] == fault)]
            reason = FAULTS.get(fault, source.malformed)
            account.leave_out(int(n), reason, (f"row {line}" for line in lines))
        if its.get(5, 0) > its.get(0, 0) + its.get(REPEATED, 0):
            example = next(iter(source.sheet.distinct(source.columns["moment"])), "")
            reader.log.fault(
                f"{source.sheet.title}: most of column '{source.columns['moment']}' cannot be read"
                f" as times, such as '{example[:80]}'. Name the right column with --time.",
                "time",
            )
    reader.log.raise_faults()
    if not (counts["fault"] == 0).any():
        account = sources[0].sheet.account
        causes = [f"{reason} ({counted(n, 'row')})" for reason, (n, _) in account.left_out.items()]
        raise InputError(
            f"{account.file} has no event to use: {'; '.join(causes)}.", option="files"
        )
