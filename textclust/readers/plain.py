"""The layouts of plain tables, with a row for each member."""

from dataclasses import replace

from textclust.readers.layout import Layout

TABLE = Layout(
    "table",
    one=("id", "weight"),
    many=("feature", "category", "boxes", "covariate", "outcome"),
    options={
        "id": "id",
        "columns": "feature",
        "weights": "weight",
        "covariates": "covariate",
        "outcomes": "outcome",
    },
)
"""A `category` is used only by latent classes. `boxes` become a feature of 0 and 1 for each box."""
GROUPS = replace(
    TABLE, one=("id", "group"), required=("group",), options={**TABLE.options, "groups": "group"}
)
LABELS = Layout("members", one=("id", "surname"), required=("id", "label"))
PROFILES = Layout("members", one=("id", "surname"), many=("variable",), required=("id",))
