import pytest

from benchmarks.simulated.usage import moodle_events
from textclust.analyses.usage.analysis import read
from textclust.analyses.usage.options import UsageOptions
from textclust.readers.tables import TableReader


@pytest.fixture(scope="session")
def log():
    return moodle_events(range(1, 31), seed=0, activity=0.2)[0]


@pytest.fixture(scope="session")
def reading():
    """The features, sorted by user, and the account of each file."""

    def features_of(files=(), dates=None, **options):
        reader = TableReader(dates=dates)
        table = read(UsageOptions(files=files, **options), reader).table
        return table.sort_index().rename_axis(None), reader.log.accounts

    return features_of


@pytest.fixture(scope="session")
def clean(log, reading):
    return reading(log)[0]
