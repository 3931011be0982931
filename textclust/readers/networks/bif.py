"""The Bayesian Interchange Format, which pyAgrum, pgmpy and bnlearn read and write."""

from dataclasses import replace

import numpy as np

from textclust.algorithms.bayes.network import Network, Node
from textclust.errors import InputError
from textclust.readers.networks.remarks import NAME, restored
from textclust.readers.networks.syntax import Statement, statements

BIF_STATE = rf"{NAME}|0|[1-9][0-9]{{0,8}}"


def parse(text: str) -> Network:
    """Return the network in the text of a BIF file."""
    if text.lstrip().startswith("<"):
        raise InputError("XMLBIF is not supported. Save the network as plain BIF.")
    blocks = statements(text, separators=r",|\[\]")
    bare = Network(_variable(block) for block in blocks if block.key == "variable")
    families: dict[str, Statement] = {}
    for block in (block for block in blocks if block.key == "probability"):
        name = "".join(block.words[1:2])
        if name not in bare:
            raise block.fault(f"'{name}' has probabilities but is not a variable.")
        if families.setdefault(name, block) is not block:
            raise block.fault(f"'{name}' has a second probability block.")
    parents = {name: tuple(block.words[2:]) for name, block in families.items()}
    linked = Network(replace(n, parents=parents.get(n.name, ()), table=None) for n in bare.values())
    tables = {name: _table(linked, name, block) for name, block in families.items()}
    return restored(linked.with_tables(tables), text, BIF_STATE)


def _variable(block: Statement) -> Node:
    name = " ".join(block.words[1:])
    kind = next((part for part in block.block if part.key == "type"), None)
    if kind is None or kind.words[1:2] != ["discrete"]:
        raise block.fault(f"'{name}' is not discrete. Continuous variables are not supported.")
    states = tuple(word for part in kind.block for word in part.words)
    if kind.words[2:] != [str(len(states))]:
        raise kind.fault(f"'{name}' lists {len(states)} states but declares another number.")
    return Node(name, states)


def _table(network: Network, name: str, block: Statement) -> np.ndarray:
    table, parents = np.full(network.shape(name), np.nan), network[name].parents
    for entry in sorted(block.block, key=lambda entry: entry.key != "default"):
        if entry.key == "table":
            # The node's own state changes slowest, and the last parent's fastest.
            table[...] = (
                _counted(entry, 1, table.size).reshape(table.shape[-1], -1).T.reshape(table.shape)
            )
        elif entry.key == "default":
            table[...] = _counted(entry, 1, table.shape[-1])
        elif entry.bracketed:
            row = _counted(entry, len(parents), table.shape[-1])
            for parent, state in zip(parents, entry.words, strict=False):
                if state not in network[parent].states:
                    raise entry.fault(f"'{state}' is not a state of '{parent}'.")
            at = [network[p].states.index(s) for p, s in zip(parents, entry.words, strict=False)]
            table[tuple(at)] = row
        elif entry.key != "property":
            raise entry.fault(f"'{entry.key[:40]}' is not supported in a probability block.")
    return table


def _counted(entry: Statement, start: int, needed: int) -> np.ndarray:
    values = entry.numbers(start)
    if len(values) != needed:
        raise entry.fault(f"there are {len(values)} probabilities where {needed} are needed.")
    return values
