"""Read a table, group its rows by numbers or by answers, and score the groups."""

from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.rows import StackedSheets
from textclust.analyses.cluster.table import Dataset, in_order_of_id, read_answers, read_numbers
from textclust.errors import InputError
from textclust.findings.grouping import Known
from textclust.readers.plain import TABLE
from textclust.readers.tables import TableReader
from textclust.result import Result
from textclust.wording import flag

ONLY_FOR = {
    "dbkmeans": ("eps", "min_samples"),
    "lca": ("ordered", "weights", "covariates", "direct_effects", "bootstrap"),
}


def read(options: ClusterOptions, reader: TableReader) -> Dataset:
    for method, names in ONLY_FOR.items():
        for name in names:
            if getattr(options, name) and options.method != method:
                raise InputError(f"{flag(name)} needs --method {method}.", option=name)
    rows = StackedSheets(reader.tables(options.files, TABLE, options), options.missing)
    rows.check_alike()
    reader.log.raise_faults()
    table = (read_answers if options.method == "lca" else read_numbers)(rows, options)
    reader.log.raise_faults()
    table.check(options.k, rows.title)
    return table


def analyse(table: Dataset, options: ClusterOptions, known: Known) -> Result:
    if options.method == "lca":
        from textclust.analyses.cluster.by_answers import group
    else:
        from textclust.analyses.cluster.by_numbers import group
    return in_order_of_id(group(table, options, known))
