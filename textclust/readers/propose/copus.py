"""Rules for COPUS sheets: which columns hold codes, and which tell the sessions apart."""

from functools import partial

import numpy as np
import pandas as pd

from textclust.plan import IGNORE
from textclust.readers import dates, observations
from textclust.readers.copus.codes import CODES, FEWEST_CODES, PROTOCOL
from textclust.readers.numbers import is_number, number_of
from textclust.readers.propose import copus_codes, forms, words
from textclust.readers.propose.copus_codes import form_in, meanings
from textclust.readers.propose.draft import Draft
from textclust.readers.propose.evidence import Column, first, kinds
from textclust.readers.propose.forms import SHEET, divider, key_of
from textclust.readers.propose.offerings import COURSE_CODE
from textclust.wording import quoted

__all__ = ["form_in", "propose"]
_DESCRIBING = ("session", "course", "teacher", "name", "attribute")


def propose(draft: Draft) -> None:
    _propose_codes(draft)
    for column in draft.open(lambda c: c.mentions("observer's note")):
        draft.give(column, IGNORE)
    draft.take("observer")
    time = forms.time_column(draft, "time")
    holds = "events" if draft.column("event") else _holds(draft, time)
    draft.plan.settings["holds"] = holds
    if getattr(draft.sheet.grid, "turned", False):
        draft.plan.settings["codes run"] = "down"
    if holds != "percentages":
        draft.give(time, "time")
        forms.require_time(draft, "time")
    if holds == "events":
        timed = draft.open(lambda c: c.distinct > 2 and c.share(observations.is_timed) > 0.9)
        draft.require("time", sorted(timed, key=lambda c: -c.distinct), "the times")
    texts = forms.texts_of(draft, "observer", *_DESCRIBING)
    key = _key(draft, texts)
    sessions = key_of(texts, [SHEET, *key]).to_numpy()
    if holds == "percentages":
        sessions = sessions if key else np.arange(len(texts))
        _propose_counts(draft)
    if holds != "events" and draft.having("code"):
        _doubt_codes(draft, sessions)
    sure = [column for column in draft.having("code") if column.header not in draft.doubted]
    draft.log.recognised |= holds == "events" or len(sure) >= FEWEST_CODES
    draft.plan.settings["session"] = "\n".join(key)
    for column in draft.open(lambda column: not column.is_address):
        filled = column.codes >= 0
        is_steady = kinds(sessions[filled], column.codes[filled]) < 2 * kinds(sessions[filled])
        role = _described_by(column)
        # Names or codes that several sessions share may be teachers, who are then fewer people.
        is_coded = column.is_names or column.is_identifier or column.share(r"[A-Z]+[ -]?\d+") == 1
        is_shared = 1 < column.distinct < kinds(sessions) and not column.is_numeric
        is_unknown = role == "attribute" and not column.is_called("class term", "class size")
        if is_unknown and is_steady and is_coded and is_shared and not draft.column("teacher"):
            role = "course" if column.share(COURSE_CODE) > 0.8 else "teacher"
            draft.doubt(column, role, "may name the teachers or their courses", "attribute")
            continue
        if role != "attribute" or (is_steady and not column.is_prose):
            draft.give(column, role)


def _propose_codes(draft: Draft) -> None:
    aliases, columns = copus_codes.code_aliases(draft.options), list(draft.columns.values())
    for column in draft.having("code"):
        code = copus_codes.one_code(column.header, draft.plan.detail(column.header), "read")
        draft.give(column, f"code:{code}")
    is_stated = draft.plan.columns.__contains__
    headers = [
        draft.plan.detail(c.header) if is_stated(c.header) else forms.bare(c) for c in columns
    ]
    found = dict(zip(columns, copus_codes.resolved(headers, aliases), strict=True))
    for column, codes in found.items():
        role = f"code:{codes[0]}" if codes and not is_stated(column.header) else None
        if not role:
            continue
        if codes[1:]:
            draft.doubt(column, role, f"could be {' or '.join(codes)}", f"code:{codes[1]}")
        elif role in draft.plan.columns.values():
            draft.doubt(column, IGNORE, "repeats a code", "attribute")
        else:  # A sheet's own sum of codes is used only where those are missing.
            is_spare = any((part,) in found.values() for part in CODES[codes[0]].parts)
            draft.give(column, IGNORE if is_spare else role)
    if not draft.having("code")[1:] and not draft.column("event"):
        listing = draft.open(lambda c: copus_codes.lists_events(c.header, [*c.cells], aliases))
        draft.give(first(listing), "event")
    for column in draft.having("event"):
        for text in filter(None, column.cells.unique()):
            codes = meanings(draft.kept.questions.get(text, text).removeprefix("code:"), aliases)
            if len(codes) == 1:
                draft.plan.questions[text] = f"code:{codes[0]}"
            elif not words.mentions("no code", text):
                draft.ask(f"'{text[:80]}' is not one COPUS code. Say which with --codes.", "codes")


def _amounts(draft: Draft) -> np.ndarray:
    """A row of numbers for each code, in which a tick is 1."""

    def amount(text: str) -> float:
        return number_of(text) if is_number(text) else observations.is_tick(text)

    return np.array([c.mapped(amount) for c in draft.having("code")]).reshape(-1, len(draft.origin))


def _holds(draft: Draft, time: Column | None) -> str:
    """Ticks, if nearly all that is filled in is one. The rest are then slips of the finger."""
    cells = _amounts(draft)
    if time and (timed := time.mapped(observations.is_timed) == 1).any():
        cells[:, ~timed] = np.nan
    ticks = np.bincount(draft.origin, (cells == 1).sum(axis=0))
    others = np.bincount(draft.origin, ((cells > 0) & (cells != 1)).sum(axis=0))
    are_ticks = (others <= (0.2 if time else 0.02) * ticks)[ticks + others > 0]
    if are_ticks.any() and not are_ticks.all():
        title = draft.sheets[int(np.argmax(others - ticks))].title
        draft.ask(
            f"some hold ticks, but {title} holds other numbers. If those are percentages, give"
            " only the sheets of ticks a column of times.",
            "files",
        )
    return "ticks" if are_ticks.any() or (time and not others.any()) else "percentages"


def _key(draft: Draft, texts: pd.DataFrame) -> list[str]:
    """The columns that make up a session's name. The time's column stands for its day."""
    options, time, settings = draft.options, draft.column("time"), draft.plan.settings
    for option in ("id", "session", "attributes"):
        names = getattr(options, option) or ()
        for name in [names] if isinstance(names, str) else names:
            if not draft.find(name):
                columns = quoted(draft.columns, 12)
                draft.ask(f"there is no column '{name}'. Its columns are {columns}.", option)
    if time and time.is_date:
        texts[time.header] = dates.split_times(pd.Series(time.cells).astype("str"))[0]
    if options.session:
        return [column.header for column in map(draft.find, options.session) if column]
    sessions_named = [column.header for column in draft.having("session")]
    usual = _rows_key if settings["holds"] == "percentages" else _intervals_key
    kept = [name for name in settings.get("session", "").split("\n") if name in texts and name]
    key = list(
        dict.fromkeys([*(kept if "session" in settings else usual(draft, texts)), *sessions_named])
    )
    while column := _divider(draft, texts, key):
        # Two observers' records of one session agree far more than two sessions do.
        by = [key_of(texts, key), draft.groups("time")]
        rows = pd.DataFrame(np.nan_to_num(_amounts(draft).T)).groupby(by)
        least, most = (rows.agg(end)[rows.size() > 1].sum().sum() for end in ("min", "max"))
        is_observer = key and least > 0.7 * most and not draft.column("observer")
        likely, other = ("observer", "session") if is_observer else ("session", "observer")
        if column.header not in draft.user_roles:
            draft.doubt(column, likely, "seems to tell sessions or observers apart", other)
        key += [column.header] * (draft.plan.role(column.header) in _DESCRIBING)
    if settings["holds"] == "percentages":
        rows = key_of(texts, [SHEET, *key, *(c.header for c in draft.having("observer"))])
        return (
            key
            if sessions_named or (rows.is_unique and texts[key].notna().any(axis=1).all())
            else []
        )
    return key


def _divider(draft: Draft, texts: pd.DataFrame, key: list[str]) -> Column | None:
    """A column without which sessions would be pooled, or two records of one kept apart."""
    holds, time = draft.plan.settings["holds"], draft.column("time")
    observer = [column.header for column in draft.having("observer")]
    if observer and not key and (shared := first(draft.open(partial(_is_shared, draft)))):
        return shared
    if holds == "percentages" and not key:
        return None
    is_named = any(draft.columns[name].is_called("class meeting") for name in key)
    run = 0 if holds == "percentages" or (is_named and time) else 10 if time else 3
    if holds == "events":  # The same code twice at one time is the repeat.
        pairs = pd.Categorical(draft.groups("time", "event").astype(str))
        time = Column("", "", 0, pairs)
    if found := divider(draft, texts, [SHEET, *key, *observer], time, run):
        return found
    # Sheets that name the same session may be the records of different observers.
    found = divider(draft, texts, key, time) if key and not observer else None
    return None if not found or found.is_called("class occasion") or found.is_numeric else found


def _is_shared(draft: Draft, column: Column) -> bool:
    """Whether a column could name the sessions of which several observers each have a record."""
    rows = draft.groups("observer", "time")
    is_key = kinds(rows, column.codes) == len(rows) and column.filled == len(rows)
    is_name = not column.is_numeric and (column.distinct > 1 or column.share(r".*\d.*") > 0)
    return is_key and is_name and kinds(draft.groups("observer"), column.codes) > column.distinct


def _occasion(draft: Draft, texts: pd.DataFrame) -> tuple[list[Column], list[Column]]:
    """The columns that usually place a session, and the likeliest to name it alone."""
    columns = [c for c in draft.columns.values() if c.header in texts]
    placing = draft.having("course", "teacher")
    usual = [c for c in columns if c.values and (c.is_called("class occasion") or c in placing)]
    if draft.plan.settings["holds"] != "percentages":
        usual = [c for c in usual if c.distinct <= max(len(draft.sheets), len(texts) // 3)]
    naming = [column for column in usual if column.is_called("class meeting")]
    naming.sort(key=lambda column: column.rank("class meeting") or 0)
    usual.sort(key=lambda column: column.rank("class occasion") or 0)
    return usual, naming[:1] or draft.having("session")[:1]


def _rows_key(draft: Draft, texts: pd.DataFrame) -> list[str]:
    """For a row per session: its own name, or else all that places it."""
    usual, naming = _occasion(draft, texts)
    observer = [column.header for column in draft.having("observer")]
    if not naming and (leading := first(draft.open(lambda column: column.position == 0))):
        is_name = leading.distinct == len(texts) and not (leading.is_numeric or leading.is_names)
        naming = [leading] if is_name or "codes run" in draft.plan.settings else []
    if naming and key_of(texts, [SHEET, naming[0].header, *observer]).is_unique:
        return [naming[0].header]
    is_placed = naming or any(column.is_called("class date") for column in usual)
    return [column.header for column in (*usual, *naming) if is_placed]


def _intervals_key(draft: Draft, texts: pd.DataFrame) -> list[str]:
    """For rows of intervals. Without a key, a sheet is one session and gives it its name."""
    (usual, naming), time = _occasion(draft, texts), draft.column("time")
    dated = [column for column in usual if column.is_called("class date")]
    if time and time.is_date and not dated:
        usual = usual + (dated := [time])
    if (chosen := draft.find(draft.options.id or "")) and chosen.header in texts:
        usual = usual + [chosen] * (chosen not in draft.having("observer", "time"))
    names = [column.header for column in usual]
    sessions = key_of(texts, [SHEET, *(column.header for column in naming)])
    # Somebody else may take over the teaching in the middle of a session.
    is_relay = not time or kinds(sessions.to_numpy(), time.codes) == len(texts)
    steady = [
        c.header for c in usual if not (naming and is_relay and c.mentions("observed teacher"))
    ]
    if not (texts[steady].groupby(sessions).nunique() > 1).any(axis=None):
        is_shared = dated and any(column.values for column in draft.having("observer"))
        return [naming[0].header] if naming else names if is_shared else []
    return names


def _propose_counts(draft: Draft) -> None:
    """Whole numbers are counts where a column has the number of intervals."""
    cells = pd.DataFrame({column.header: column.numbers for column in draft.having("code")})
    most, highest = cells.max(axis=1), cells.max(axis=None)
    is_signed = any(column.share(r".*%") for column in draft.having("code"))
    if is_signed or not highest > 1.5 or (cells % 1 > 0).any(axis=None):
        return
    if draft.take("intervals", lambda c: 2 * (most <= c.numbers).sum() > c.filled):
        return
    # With this many codes, some code fills half of some session.
    is_low = highest < 50 and cells.shape[1] >= 8
    bounds = draft.open(lambda c: c.is_whole and (most <= c.numbers).all() and highest < 100)
    near = (c for c in bounds if (most / c.numbers).median() > (0.4 if is_low else 0.8))
    draft.doubt(first(near), "intervals", "may be the number of intervals", "attribute")
    if is_low and not draft.column("intervals"):
        draft.ask(
            f"no code is above {highest:.0f}, so these look like counts and not percentages. Add"
            " a column 'Intervals' with the length of each session.",
            "files",
        )


def _doubt_codes(draft: Draft, sessions: np.ndarray) -> None:
    """Ask about the columns that could be a code which the sheet lacks."""
    coded = {draft.plan.detail(column.header): column.position for column in draft.having("code")}
    summed = {part for name in coded for part in CODES[name].parts}
    lacking = [code.name for code in PROTOCOL if code.name not in {*coded, *summed}]
    start, end = min(coded.values(), default=0), max(coded.values(), default=0)
    heading, is_last = getattr(draft.sheet.grid, "heading", {}), len(lacking) == 1
    for column in [c for h, c in draft.columns.items() if h not in {*draft.plan.columns, *heading}]:
        is_known = column.is_called("class occasion", "class size", "intervals")
        if not lacking or is_known or column.mentions("observer's note", "id"):
            continue
        if draft.plan.settings["holds"] == "ticks":
            fits = forms.is_ticks(column)
            is_like = column.values and kinds(sessions, column.cells.codes) > kinds(sessions)
        else:
            fits = column.is_numeric and np.nanmax(column.numbers) <= 110
            fits = fits and not column.is_row_number
            is_like = (column.numbers == 0).any() and column.distinct > 2
        is_beside = start - 1 <= column.position <= end + 1 and (column.values or is_last)
        if fits and (is_like or is_beside or start < column.position < end):
            side = CODES[min(coded, key=lambda name: abs(coded[name] - column.position))].side
            lacking.remove(code := min(lacking, key=lambda name: CODES[name].side != side))
            draft.doubt(column, f"code:{code}", "may be one of the codes that the sheet lacks")
    if len(draft.having("code")) < FEWEST_CODES:
        draft.ask("fewer than three columns are COPUS codes. Name others with --codes.", "codes")


def _described_by(column: Column) -> str:
    """The styles are compared on attributes, and not on what only names or numbers things."""
    is_usual = column.is_called("class occasion") and not column.is_called("class term")
    is_id = column.mentions("id") or column.header.startswith("Column ")
    if not (is_usual or is_id or column.is_called("interval", "intervals", "observer")):
        return "attribute"
    return next((r for r in ("course", "teacher") if column.mentions(f"observed {r}")), "name")
