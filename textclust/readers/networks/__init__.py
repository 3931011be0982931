"""Bayesian networks in files: BIF, Netica's .dne, and a table that experts can fill in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from textclust.algorithms.bayes.network import Network
from textclust.errors import InputError
from textclust.options import Source
from textclust.readers import formats
from textclust.readers.files import ending, read_text
from textclust.readers.networks import bif, dne, table
from textclust.readers.tables import TableReader

OPTION = "network"
MOST_BYTES = 2**25
_PARSERS = {".bif": bif.parse, ".dne": dne.parse, ".dnet": dne.parse}


def read_network(source: Source, reader: TableReader, options: object = None) -> Network:
    """Read a network from a BIF file, a Netica file or a table."""
    paths = reader.files(source, {*_PARSERS, *formats.ENDINGS}, OPTION)
    if len(paths) > 1:
        raise InputError(f"{source} holds several files. Name the network's.", option=OPTION)
    name = paths[0].name if paths else "The network's table"
    if paths and ending(paths[0]) in _PARSERS:
        with _faults_in(name):
            return _parsed(paths[0], reader)
    sheets = reader.tables(source, table.NETWORK, options, OPTION)
    reader.log.raise_faults()
    nodes = table.nodes(sheets)
    with _faults_in(name):
        return Network(nodes)


@contextmanager
def _faults_in(file: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(*(f"{file}: {f.message}" for f in error.faults), option=OPTION) from None


def _parsed(path: Path, reader: TableReader) -> Network:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"The file is over the limit of {MOST_BYTES >> 20} MB for a network.")
    network = _PARSERS[ending(path)](read_text(path))
    reader.log.note(path.name, f"Read as a network of {len(network)} nodes.")
    return network
