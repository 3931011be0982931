"""Rules for a plain table: which column names the rows, and which measure something."""

import numpy as np

from textclust.plan import IGNORE
from textclust.readers.propose.draft import UNCHOSEN, Draft
from textclust.readers.propose.evidence import MOST_CHOICES, Column, first


def propose(draft: Draft) -> None:
    if "group" in draft.layout.roles and not draft.take("group"):
        few = draft.open(lambda c: 1 < c.distinct <= c.filled / 2 and not c.is_figure)
        draft.require(
            "group", sorted(few, key=lambda c: (c.is_numeric, -c.position)), "the groups (--groups)"
        )
    _propose_id(draft)
    for column in draft.open():
        has_labels = column.header in draft.sheet.grid.value_labels
        if draft.options.columns:
            draft.give(column, UNCHOSEN)
        elif column.is_called("own name") or (
            column.is_names and 2 * column.distinct > column.filled > 5
        ):
            draft.give(column, "personal")
        elif is_bookkeeping(column):
            draft.give(column, IGNORE)
        elif (column.is_boxes and column.is_numeric) or (
            column.is_boxes and column.share(r"[\d,;| ]+") == 1
        ):
            draft.doubt(column, "boxes", "seems to list the boxes that were ticked", "feature")
        elif column.is_numeric or has_labels or column.scale:
            draft.give(column, "feature")
        elif (
            len(column.answers) <= min(MOST_CHOICES, max(len(column.cells) / 3, 2))
            and not column.is_date
        ):
            draft.give(column, "category")


def is_bookkeeping(column: Column) -> bool:
    """Whether the header says that the column numbers or labels the rows, and measures nothing."""
    is_unnamed = column.position == 0 and column.header.startswith("Column ")
    return is_unnamed or column.is_called("bookkeeping") or _names_members(column)


def _names_members(column: Column) -> bool:
    """`Student ID` does anywhere, but `Teacher` only as the first column: it may be a rating."""
    is_teacher = column.position == 0 and column.rank("teacher") == 0
    return column.is_called("id") or column.mentions("id") or is_teacher


def _propose_id(draft: Draft) -> None:
    def is_key(column: Column, least: float = 1) -> bool:
        is_people = column.is_names or column.is_address
        return column.distinct >= least * len(column.cells) and not (is_people or column.is_figure)

    free = draft.free()
    plain = [column for column in free if column.rank("id") == 0]
    # A survey tool's own numbers are in no other file; those that it asked for are.
    asked = [
        c
        for c in draft.open(_names_members)
        if is_key(c) and plain and plain[0].header in draft.metadata
    ]
    # A few repeats or blanks are slips, which binding names. Many mean that it is no id.
    named = [
        c
        for c in free
        if is_key(c, 0.9) and (_names_members(c) or (is_key(c) and c.mentions("coded")))
    ]
    # pandas' own numbers from 0 name nothing.
    named = [
        c
        for c in named
        if not (
            c.header.startswith("Column ") and (c.position or (c.is_row_number and "0" in c.values))
        )
    ]
    coded = draft.open(
        lambda c: (
            is_key(c) and not c.is_numeric and c.share(r"[\w-]*\d[\w-]*") == 1 and not c.is_date
        )
    )
    if not draft.column("id") and not draft.give(first([*asked, *plain, *named, *coded]), "id"):
        for column in draft.open(
            lambda c: is_key(c) and c.is_whole and c.distinct > 9 and not is_bookkeeping(c)
        ):
            is_dense = np.ptp(column.numbers) < 1.2 * column.distinct
            if not draft.options.columns and (
                is_dense or (column.is_identifier and not column.position)
            ):
                draft.doubt(
                    column, "id", "may number the rows instead of measuring them", "feature"
                )
                return
