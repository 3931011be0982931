import pandas as pd
import pytest

from textclust.result import About, Chart, Column, Named, Result, Score, Table

NOBODY = About.NOBODY


@pytest.fixture(scope="session")
def result_with():
    """A result with the given text everywhere that users' words can go."""

    def make(text):
        frame = pd.DataFrame({"name": [text, "b"], f"{text}.": [1 / 3, None], "y": [2.0, 3.0]})
        y = (f"{text}.", "y")
        charts = [
            Chart(kind, text, frame, "name", y, about=NOBODY) for kind in ("line", "bar", "heatmap")
        ]
        charts += [
            Chart(
                "scatter",
                text,
                frame[["name", "y"]],
                "y",
                ("y",),
                "name",
                "name",
                text,
                text,
                front=True,
                about=NOBODY,
            ),
            Chart(
                "graph",
                text,
                frame[["name"]],
                "name",
                label="name",
                edges=((text, "b"),),
                about=NOBODY,
            ),
        ]
        members = pd.DataFrame({"id": [text, "01"], "group": pd.array([1, None], "Int64")})
        return Result(
            "cluster",
            text,
            members,
            pd.DataFrame({"group": [1], "name": [text], "size": [1]}),
            summary=(text, text),
            scores=Named([Score("f1", None, text), Score("silhouette", 1 / 3, text)]),
            tables=Named(
                [
                    Table(
                        "own",
                        text,
                        frame,
                        text,
                        columns=[Column("y", shading=(0, 5)), *frame],
                        about=NOBODY,
                    )
                ]
            ),
            charts=tuple(charts),
            notes=(text,),
        )

    return make
