"""Why a row of a log is left out, and the account of those rows."""

from collections.abc import Sequence
from enum import IntEnum

from textclust.errors import InputError
from textclust.events.engines import Engine
from textclust.readers.log import PLACES_SHOWN, ImportLog
from textclust.readers.logs.sources import LogSource, Streamed
from textclust.wording import counted

Reason = IntEnum(
    "Reason", "BROKEN EMPTY NOBODY SKIPPED TIME COUNT ZERO POSING REPEATED STAFF VOID LATE"
)
"""A row's `fault`. It is 0 for a row that counts."""
WORDING = {
    Reason.EMPTY: "empty row",
    Reason.NOBODY: "no user: the system's own event, or a blank",
    Reason.SKIPPED: "a user who was to be skipped",
    Reason.TIME: "the time cannot be read",
    Reason.COUNT: "the count is not a number from 0 up",
    Reason.ZERO: "the count is 0",
    Reason.POSING: "done by someone who was logged in as another user",
    Reason.REPEATED: "also in another file, which overlaps this one",
    Reason.STAFF: "done by a staff or system account",
    Reason.VOID: "a statement that was voided, or that voids another",
    Reason.LATE: "after the day given in --until",
}
COUNTS = "SELECT source, fault, count(*) AS n FROM {events} GROUP BY source, fault"
FIRST = f"""
SELECT source, fault, line FROM (
    SELECT source, fault, line,
        row_number() OVER (PARTITION BY source, fault ORDER BY line) AS place
    FROM {{events}} WHERE fault > 0 AND line IS NOT NULL
) AS ranked WHERE place <= {PLACES_SHOWN}
"""


def account_for(sources: Sequence[LogSource], engine: Engine, table: str, log: ImportLog) -> None:
    counts = engine.fetch(COUNTS.format(events=table))
    first = engine.fetch(FIRST.format(events=table)).sort_values("line")
    for number, source in enumerate(sources):
        account = source.sheet.account
        by_fault = counts[counts["source"] == number].set_index("fault")["n"].sort_index()
        if isinstance(source, Streamed):
            account.read, account.left_out = int(by_fault.sum()), {}
        for fault, n in by_fault.drop(0, errors="ignore").items():
            lines = first["line"][(first["source"] == number) & (first["fault"] == fault)]
            reason = WORDING.get(fault, source.malformed)
            account.leave_out(int(n), reason, (f"row {line}" for line in lines))
        if by_fault.get(Reason.TIME, 0) > by_fault.reindex([0, Reason.REPEATED, Reason.LATE]).sum():
            example = next(iter(source.sheet.distinct(source.columns["time"])), "")
            log.fault(
                f"{source.sheet.title}: most of column '{source.columns['time']}' cannot be read"
                f" as times, such as '{example[:80]}'. Name the right column with --time.",
                "time",
            )
    log.raise_faults()
    if not (counts["fault"] == 0).any():
        account = sources[0].sheet.account
        causes = [f"{reason} ({counted(n, 'row')})" for reason, (n, _) in account.left_out.items()]
        message = f"{account.file} has no event to use: {'; '.join(causes)}."
        raise InputError(message, option="files")
