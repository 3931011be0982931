"""The roles in a log, in a table of its kinds of event, and in a table of users' features."""

from textclust.readers.layout import Layout

LOG = Layout(
    "logs",
    one=(
        *("user", "surname", "time", "day", "event", "component", "count", "receiver"),
        *("description", "statement", "target"),
    ),
    required=("user", "time"),
    options={role: role for role in ("user", "time", "event", "count")},
)
"""`day` goes with a `time` that has only the clock. An xAPI `statement` may void its `target`."""
KINDS = Layout("kinds", one=("event", "kind"), required=("event", "kind"))
FEATURES = Layout(
    "features", one=("user",), many=("feature",), options={"user": "user", "columns": "feature"}
)

DESCRIBED_USER = r"(?i)(?:user|usuario|utente) (?:with|con) (?:the )?id \W?([1-9]\d*)"
"""Where the id stands in a column with the role `user:described`."""
LEVELS = (
    {"none": 0, "zero": 0, "low": 1, "medium": 2, "mid": 2, "middle": 2, "high": 3},
    {"no": 0, "false": 0, "yes": 1, "true": 1},
)
"""The words that a feature may have in place of numbers."""
