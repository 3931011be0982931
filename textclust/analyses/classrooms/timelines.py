"""What happened when, in the sessions that came with their intervals."""

import pandas as pd

from textclust.analyses.classrooms.members import Members
from textclust.analyses.classrooms.styles import label
from textclust.result import About, Chart, Result, Table, alike

MOST_INTERVALS = 240
NOTE = "1 marks a code in that interval; a half, that one of two observers saw it."


def with_timelines(result: Result, codes: pd.DataFrame, members: Members) -> Result:
    """Add a table with every session, and a chart of each style's most typical one."""
    intervals = codes.index.get_level_values("interval")
    ticks = codes[(intervals > 0) & (intervals <= MOST_INTERVALS)]
    ticks = ticks.groupby(["session", "interval"]).mean().rename(columns=label) / 100
    if ticks.empty:
        return result
    lines = ticks.rename_axis(columns="code").stack().unstack("interval", sort=False)
    lines = lines.sort_index(axis=1).rename(columns=str).rename_axis(columns=None)
    lines = lines[lines.any(axis=1)]
    style = (
        result.members.set_index("id")["name"]
        .reindex(members.of_session)
        .set_axis(members.of_session.index)
    )
    table = lines.where(lines > 0).reset_index()
    table.insert(1, "style", table["session"].map(style))
    return result.extended(
        tables=[
            Table(
                "timelines",
                "Timelines",
                table,
                f"A column per interval, up to {MOST_INTERVALS}. {NOTE}",
                columns=["session", "style", "code", *alike(lines, "plain", (0.0, 1.0))],
                about=About.MEMBERS,
            )
        ],
        charts=[
            _chart(lines.loc[session].dropna(axis=1, how="all"), session, name)
            for name, session in _typical(ticks.groupby("session").mean(), style).items()
            if session in lines.index
        ],
    )


def _typical(shares: pd.DataFrame, style: pd.Series) -> pd.Series:
    shares = shares[shares.index.isin(style.index)]
    apart = ((shares - shares.groupby(style).transform("mean")) ** 2).sum(axis=1)
    return apart.round(9).groupby(style).idxmin()


def _chart(lines: pd.DataFrame, session: str, style: str) -> Chart:
    return Chart(
        "heatmap",
        f"A typical session: {style}",
        lines.where(lines > 0).reset_index(),
        "code",
        tuple(lines.columns),
        x_title="Interval",
        limits=(0, 1),
        note=f"Session {session}. The table 'Timelines' has every session.",
        about=About.MEMBERS,
    )
