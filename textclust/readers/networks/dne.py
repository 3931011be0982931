"""Netica's text format, DNET-1."""

import re

import numpy as np

from textclust.algorithms.bayes.network import Network, Node
from textclust.errors import InputError
from textclust.readers.networks.remarks import restored
from textclust.readers.networks.syntax import Statement, statements

_UNKNOWN = ("*", "@undef")


def parse(text: str) -> Network:
    """Return the network in the text of a Netica file."""
    text = re.sub(r"\\\n[ \t]*", "", text)  # Netica breaks long strings this way.
    nets = [block for block in statements(text, separators=",=") if block.key == "bnet"]
    if len(nets) != 1:
        raise InputError("A .dne file must hold exactly one bnet block.")
    nodes = [_node(block) for block in nets[0].block if block.key in ("node", "define")]
    return restored(Network(node for node in nodes if node), text)


def _node(block: Statement) -> Node | None:
    """Return a block's node, or None for a constant, as Netica calls titles and notes."""
    name, fields = "".join(block.words[1:2]), {part.key: part for part in block.block}
    values = {key: tuple(part.words[1:]) for key, part in fields.items()}
    kind = "".join(values.get("kind", ["NATURE"]))
    if kind == "CONSTANT":
        return None
    tabled = "probs" in fields or "functable" in fields
    unsupported = {
        "inheritance between nodes (define)": block.key == "define" or len(block.words) != 2,
        f"a {kind.lower()} node": kind != "NATURE",
        "a continuous node": values.get("discrete") == ("FALSE",),
        "a time delay": "delays" in fields,
        "an equation without its table": "equation" in fields and not tabled,
    }
    for feature, used in unsupported.items():
        if used:
            raise block.fault(f"'{name}' is or has {feature}, which is not supported.")
    states = values.get("states") or values.get("statetitles") or values.get("levels") or ()
    count = "".join(values.get("numstates", ()))
    if not states and re.fullmatch(r"[0-9]{1,4}", count):
        states = tuple(f"state{number}" for number in range(int(count)))
    return Node(name, states, values.get("parents", ()), _table(fields, states))


def _table(fields: dict[str, Statement], states: tuple[str, ...]) -> np.ndarray | None:
    if "probs" in fields:
        return fields["probs"].numbers(unknown=_UNKNOWN)
    if "functable" not in fields:
        return None
    positions = {f"#{at}": at for at in range(len(states))} | {s: at for at, s in enumerate(states)}
    outcomes = fields["functable"].words[1:]
    if unknown := [outcome for outcome in outcomes if outcome not in positions]:
        raise fields["functable"].fault(f"'{unknown[0]}' is not a state of this node.")
    return np.equal.outer([positions[outcome] for outcome in outcomes], range(len(states)))
