"""Rules for the files that say more about the members: labels and profiles."""

from textclust.codes import folded
from textclust.plan import IGNORE
from textclust.readers.propose.draft import Draft
from textclust.readers.propose.evidence import Column, first
from textclust.readers.propose.table import is_bookkeeping


def propose(draft: Draft) -> None:
    """`hints` are the names that the main input has for its members' column."""
    columns = list(draft.columns.values())
    key = draft.column("id") or draft.give(first(filter(None, map(draft.find, draft.hints))), "id")
    key = key or draft.take("id", entry="member")
    if (
        not key
        and columns[0].distinct < 0.9 * columns[0].filled
        and not columns[0].is_called("given name")
    ):
        key = draft.require("id", draft.open(lambda c: c.distinct == c.filled), "the members' ids")
    key = key or draft.give(columns[0], "id")
    if key and key.is_called("given name"):
        draft.take("surname")
    if "variable" not in draft.layout.roles:
        return _propose_label(draft)
    for column in draft.open():
        is_own = column.distinct == column.filled and not column.is_figure
        is_listed = column.is_names and (
            2 * column.distinct > column.filled > 9 or column.is_called("teacher")
        )
        if column.is_called("own name", "surname") or column.is_address or is_listed:
            draft.give(column, "personal")
        else:  # Row numbers would show a difference wherever the file was sorted.
            draft.give(column, IGNORE if is_own and is_bookkeeping(column) else "variable")
    return None


def _propose_label(draft: Draft) -> None:
    """In the analysis's own table, a column that is grouped by or scored is not the truth."""
    candidates = [
        p for p in draft.log.plans if p.input == "files" and set(p.columns) == set(draft.columns)
    ]
    used = {folded(c) for plan in candidates for c in plan.having("group", "feature")}

    def is_free(column: Column) -> bool:
        return folded(column.header) not in used

    others = draft.open(is_free)
    if label := draft.take("label", is_free):
        return
    label = draft.give(others[0], "label") if len(others) == 1 else None
    if label and label.header in label.values:
        draft.ask("it has no header. Add a first row: id, label.", "labels")
    elif (
        not draft.require("label", sorted(others, key=lambda c: c.distinct), "the labels")
        and candidates
    ):
        draft.ask(
            "it is the table itself. Name its column of labels instead: --labels HEADER.", "labels"
        )
