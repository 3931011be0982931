"""From the rows of the logs to a table of events in whole numbers, with every row accounted for."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from textclust.codes import loosely, tidied
from textclust.errors import InputError
from textclust.events.engines import Engine
from textclust.events.faults import Reason, account_for
from textclust.events.overlaps import without_repeats
from textclust.events.people import people_of, staff_in
from textclust.plan import Plan
from textclust.progress import announce
from textclust.readers import numbers
from textclust.readers.logs.layouts import DESCRIBED_USER, LOG
from textclust.readers.logs.sources import LogSource
from textclust.readers.logs.times import Calendar, read_hours
from textclust.readers.tables import TableReader

# Takes minutes and seconds out of each time. A large number counts from 1970 in some unit.
MOMENTS = """
SELECT source, moment,
    CASE WHEN epoch IS NOT NULL THEN '@' || CAST(CAST(floor(epoch / 3600) AS BIGINT) AS TEXT)
        WHEN minute IS NULL THEN moment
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
VOIDED = "SELECT DISTINCT target FROM {entries} AS e WHERE event LIKE '%/voided' AND target <> ''"
EVENTS = f"""
SELECT CAST(e.source AS INT) AS source, u.person, k.kind, a.n, r.person AS receiver,
    t.second + e.seconds AS second, t.day,
    CAST(CASE WHEN e.broken THEN {Reason.BROKEN}
        WHEN u.fault = {Reason.NOBODY} AND t.second IS NULL AND k.blank THEN {Reason.EMPTY}
        WHEN k.voids OR v.target IS NOT NULL THEN {Reason.VOID}
        WHEN u.fault > 0 THEN u.fault
        WHEN t.second IS NULL THEN {Reason.TIME}
        WHEN t.day > {{until:d}} THEN {Reason.LATE}
        ELSE a.fault
    END AS SMALLINT) AS fault, e.line
FROM {{entries}} AS e
JOIN (
    SELECT m.source, m.moment, h.start + m.seconds AS second, CAST(h.day AS INT) AS day
    FROM moments AS m JOIN hours AS h ON m.source = h.source AND m.hour = h.hour
) AS t ON e.source = t.source AND e.moment = t.moment
JOIN kinds AS k ON e.component = k.component AND e.event = k.event
JOIN amounts AS a ON e.amount = a.amount
JOIN people AS u ON e.who = u.who
LEFT JOIN people AS r ON e.receiver = r.who
LEFT JOIN voided AS v ON e.statement = v.target
"""
_VERB = r"^https?://(?:\S*verbs?[/#]|activitystrea\.ms/(?:\S*/)?)(\S+)$"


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
    plans: Sequence[Plan]
    staff: Sequence[str]
    """The staff and system accounts, which were left out."""
    calendar: Calendar
    until: int | None
    """The last day that counts, if the log goes on after it."""

    def fetch(self, query: str, **numbers: int) -> pd.DataFrame:
        """Run a query in which `{events}` stands for the table."""
        return self.engine.fetch(query.format(events=self.table, **numbers))


def read_events(
    sources: Sequence[LogSource],
    engine: Engine,
    reader: TableReader,
    skipped: Sequence[str],
    keep_staff: bool,
    until: str | None,
) -> Events:
    """Load the sources, and give each row its person, kind, time and any reason to leave it out."""
    plans = [source.sheet.plan for source in sources]
    roles = sorted({role for source in sources for role in source.columns})
    engine.load("raw", sources, roles)
    announce("Checking users and times")
    entries = _entries(plans, roles)
    engine.store("moments", MOMENTS.format(entries=entries))
    engine.store("spellings", SPELLINGS.format(entries=entries))
    engine.store("voided", VOIDED.format(entries=entries))

    def distinct(columns: str, table: str = entries) -> pd.DataFrame:
        return engine.fetch(f"SELECT DISTINCT {columns} FROM {table} AS t")

    sheets = [source.sheet for source in sources]
    hours, calendar = read_hours(distinct("source, hour", "moments"), sheets)
    last = calendar.day_of(until) if until and hours["day"].notna().any() else None
    last = last if last is not None and last < hours["day"].max() else None
    seen = distinct("source, who")
    staff = set() if keep_staff else staff_in(engine, entries, plans)
    if 2 * len(staff) > seen["who"].nunique():
        staff = set()
        reader.log.note(sources[0].sheet.title, "Most users do what staff do, so all were kept.")
    people = people_of(seen, skipped, staff)
    person, names = pd.factorize(people["name"].where(people["fault"] == 0), sort=True)
    if "label" in roles:
        known = people[person >= 0].merge(distinct("who, label")).set_index("name")["label"]
        reader.log.labels.append(known.str.strip()[lambda label: ~label.isin(["", "NA"])])
    kinds, labels = _kinds(engine.fetch("SELECT * FROM spellings"))
    engine.put("hours", hours)
    engine.put("people", people.assign(person=person.astype("int32")))
    engine.put("kinds", kinds)
    engine.put("amounts", _amounts(distinct("amount"), reader.decimal))
    engine.store("events", EVENTS.format(entries=entries, until=2**31 if last is None else last))
    clock = engine.fetch("SELECT count(*) AS n FROM moments WHERE seconds > 0")["n"].item()
    has_clock = bool(clock) or (hours["start"] % 86_400).nunique() > 2
    table = without_repeats(engine, has_clock) if len(sources) > 1 else "events"
    account_for(sources, engine, table, reader.log)
    accounts = people["name"][people["fault"] == Reason.STAFF]
    return Events(
        engine, table, names, labels, has_clock, plans, sorted(set(accounts)), calendar, last
    )


def _entries(plans: Sequence[Plan], roles: Sequence[str]) -> str:
    """Return SQL for each row's text by meaning, whichever columns its file has."""
    texts = {role: f'"{role}"' if role in roles else "''" for role in (*LOG.one, "label")}

    def joined(*parts: str) -> str:
        first, *others = (texts[role] for role in parts if role in roles)
        return f"trim({first} || ' ' || {others[0]})" if others else first

    def where(role: str, then: str, otherwise: str) -> str:
        sources = [str(n) for n, p in enumerate(plans) if role in p.columns.values()]
        case = f"CASE WHEN source IN ({', '.join(sources)}) THEN {then} ELSE {otherwise} END"
        return case if sources else otherwise

    found = f"regexp_extract({texts['user']}, '{DESCRIBED_USER}', 1)"
    texts["who"] = where("user:described", found, joined("user", "surname"))
    texts["description"] = where("user:described", texts["user"], texts["description"])
    # Without their final seconds, a term's times are some thousands of texts and not millions.
    moment = joined("day", "time")
    to_second = f"CASE WHEN {moment} LIKE '%:__:__' THEN"
    texts["moment"] = f"{to_second} left({moment}, length({moment}) - 3) ELSE {moment} END"
    texts["seconds"] = f"coalesce({to_second} TRY_CAST(right({moment}, 2) AS INT) END, 0)"
    texts["amount"] = where("count", texts["count"], "'1'")
    columns = ", ".join(f'{text} AS "{name}"' for name, text in texts.items())
    return f"(SELECT source, line, broken, {columns} FROM raw)"


def _kinds(seen: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the kind of each spelling of an event, and each kind's commonest spelling."""
    # An xAPI verb is an address that ends in its name.
    tidy = seen[["component", "event"]].map(tidied).astype("str")
    tidy["event"] = tidy["event"].str.replace(_VERB, r"\1", regex=True)
    kind = tidy.map(loosely).groupby(["component", "event"]).ngroup().astype("int32")
    spellings = tidy.assign(kind=kind, n=seen["n"]).sort_values(["n", "component", "event"])
    labels = spellings.groupby("kind")[["component", "event"]].last()
    voids = seen["event"].str.endswith("/voided")
    return seen.assign(kind=kind, blank=tidy["event"] == "", voids=voids), labels


def _amounts(seen: pd.DataFrame, decimal: str | None) -> pd.DataFrame:
    texts = seen["amount"].map(tidied)
    mark = numbers.MARKS.get(decimal or "") or numbers.decimal_mark(texts)

    def amount(text: str) -> float:
        try:
            return numbers.number_of(text, mark) if numbers.is_number(text) else -1
        except ValueError as error:
            raise InputError(f"The count '{text}' {error}.", option="decimal") from error

    n = texts.map(amount).astype(float)
    return seen.assign(n=n, fault=Reason.COUNT * (n < 0) + Reason.ZERO * (n == 0))
