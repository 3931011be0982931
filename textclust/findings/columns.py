"""Adding an analysis's own columns to a shared table."""

import pandas as pd


def widened(frame: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """Append columns row by row. A name that is taken gets `(data)` after it."""
    more = more.rename(columns={name: f"{name} (data)" for name in frame})
    return frame.join(more.reset_index(drop=True))
