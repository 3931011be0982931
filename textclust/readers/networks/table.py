"""A network as a spreadsheet: a row for each row of each node's table.

The columns are node, states, parents, given (the parents' states), and `probability 1`,
`probability 2`... for the states in their order. Rows that are left out or blank are fitted.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textclust.algorithms.bayes.network import Node, checked_shape
from textclust.codes import folded
from textclust.errors import InputError
from textclust.readers.layout import Layout
from textclust.readers.sheet import Sheet
from textclust.wording import quoted

NETWORK = Layout(
    "network", ("node", "states", "parents", "given"), ("probability",), ("node", "states")
)


@dataclass(frozen=True)
class _Row:
    place: str
    node: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    conditions: tuple[str, ...]
    probabilities: np.ndarray


def nodes(sheets: Sequence[Sheet]) -> list[Node]:
    """Return the nodes that the sheets' rows describe."""
    by_node: dict[str, list[_Row]] = {}
    for row in (row for sheet in sheets for row in _rows(sheet)):
        by_node.setdefault(folded(row.node) or row.node, []).append(row)
    names = {key: rows[0].node for key, rows in by_node.items()}
    states = {names[key]: _agreed(rows, "states") for key, rows in by_node.items()}
    found = []
    for key, rows in by_node.items():
        parents = tuple(names.get(folded(name), name) for name in _agreed(rows, "parents"))
        table = _table(rows, parents, states) if states.keys() >= set(parents) else None
        found.append(Node(names[key], states[names[key]], parents, table))
    return found


def _rows(sheet: Sheet) -> list[_Row]:
    numbered = {sheet.plan.detail(column): column for column in sheet.plan.having("probability")}
    if not all(re.fullmatch(r"[1-9]\d?", number) for number in numbered):
        raise InputError("Number each probability's state, as in probability:1.", option="read")
    values = np.full((len(sheet.cells), max(map(int, numbered), default=0)), np.nan)
    for number, column in numbered.items():
        values[:, int(number) - 1] = sheet.numbers(column)
    names = sheet.joined("node")
    if (blank := names == "").any():
        place = sheet.place(blank.idxmax(), sheet.plan.having("node")[0])
        sheet.log.fault(f"{place}: the node is missing.", "network")
    sheet.log.raise_faults()
    states, parents, conditions = (sheet.joined(role).map(items) for role in NETWORK.one[1:])
    return [
        _Row(f"{sheet.title}, row {row}", name, states[row], parents[row], conditions[row], chances)
        for (row, name), chances in zip(names.items(), values, strict=True)
    ]


def items(text: str) -> tuple[str, ...]:
    """Split a cell that lists states or parents."""
    return tuple(item.strip() for item in re.split(r"[,;，；、\n]", text) if item.strip())


def _agreed(rows: list[_Row], column: str) -> tuple[str, ...]:
    """Return a node's states or parents, which need stand on only one of its rows."""
    filled = [row for row in rows if getattr(row, column)]
    for row in filled[1:]:
        if list(map(folded, getattr(row, column))) != list(map(folded, getattr(filled[0], column))):
            raise _fault(row, f"the {column} of '{row.node}' differ from those on its first row.")
    return getattr(filled[0], column) if filled else ()


def _table(
    rows: list[_Row], parents: tuple[str, ...], states: dict[str, tuple[str, ...]]
) -> np.ndarray | None:
    node_states = states[rows[0].node]
    filled = [row for row in rows if not np.isnan(row.probabilities).all()]
    if not filled or len(node_states) < 2:
        return None
    table = np.full(
        checked_shape(rows[0].node, [*(states[p] for p in parents), node_states]), np.nan
    )
    for row in filled:
        values = row.probabilities[~np.isnan(row.probabilities)]
        if len(values) != len(node_states) or np.isnan(row.probabilities[: len(node_states)]).any():
            raise _fault(row, f"give a probability for each of {quoted(node_states)}, and no more.")
        if len(row.conditions) != len(parents):
            raise _fault(row, f"'given' must hold one state for each parent of '{row.node}'.")
        at = tuple(
            _position(row, s, p, states[p]) for s, p in zip(row.conditions, parents, strict=True)
        )
        if not np.isnan(table[at]).all():
            raise _fault(row, f"this row of '{row.node}' is given twice.")
        table[at] = values / 100 if values.sum() > 50 else values
    return table


def _position(row: _Row, state: str, parent: str, states: tuple[str, ...]) -> int:
    for same in (str, str.casefold):
        if same(state) in (known := list(map(same, states))):
            return known.index(same(state))
    raise _fault(row, f"'{state}' is not a state of '{parent}', which has {quoted(states)}.")


def _fault(row: _Row, cause: str) -> InputError:
    return InputError(f"{row.place}: {cause}", option="network")
