"""The first page: the finding, what each pattern does, its weeks, and who has gone quiet."""

from dataclasses import replace

import pandas as pd

from textclust.algorithms.groups import UNASSIGNED
from textclust.analyses.usage.activity import Activity
from textclust.analyses.usage.naming import describe_users
from textclust.analyses.usage.outcomes import INACTIVE, Outcomes
from textclust.analyses.usage.study import Study
from textclust.findings.naming import titles
from textclust.findings.profiles import METHOD
from textclust.result import PRIVATE, About, Chart, Column, Groups, Result, Table, alike, verbatim
from textclust.scoring.variables import REFERENCE
from textclust.wording import counted

QUIET = f"{PRIVATE}gone-quiet.xlsx"
EVERYONE = "All users"


def closest_groups(result: Result, study: Study) -> pd.Series:
    """Return the title of each user's closest pattern, or `INACTIVE`, indexed by user."""
    names = dict(enumerate(titles(result.groups))) or {UNASSIGNED: EVERYONE}
    order = [names[label] for label in study.shown_order] or [EVERYONE]
    groups = pd.Series(study.nearest).map(names).tolist() + [INACTIVE] * len(study.inactive)
    groups = pd.Categorical(groups, order + [INACTIVE] * bool(len(study.inactive)))
    return pd.Series(groups, study.table.index.append(study.inactive))


def with_first_page(result: Result, study: Study, outcomes: Outcomes | None) -> Result:
    groups, activity = closest_groups(result, study), study.features.activity
    sentences = []
    if outcomes:
        method = f"{METHOD} Each user counted with their closest pattern."
        result = result.extended(tables=outcomes.tables).extended(
            notes=outcomes.notes, methods=[method], references=[REFERENCE], last=True
        )
        sentences += [] if outcomes.headline else [outcomes.summary]
    if activity:
        result = _with_weeks(result, groups, activity)
        sentences[:0] = _absences(activity, len(study.inactive))
        if len((quiet := _quiet_users(study, groups, activity)).value):
            result = replace(result, attachments={**result.attachments, QUIET: quiet})
    if result.groups.empty:
        return result.extended(summary=sentences)
    names = "; ".join(result.groups["name"][study.shown_order])
    patterns = counted(len(result.groups), "pattern")
    overview = f"The {len(study.table):,} users fall into {patterns}: {names}."
    headline = outcomes.headline if outcomes and outcomes.headline else overview
    result = result.extended(tables=[_overview(study, groups)])
    return replace(result, summary=(headline, *sentences, *result.summary))


def _absences(activity: Activity, inactive: int) -> list[str]:
    day, quiet = activity.calendar.label, int(activity.is_quiet.sum())
    when = day(activity.quiet_from)
    if activity.stragglers:
        when += (
            f" (the course seems to end by {day(activity.busy_until)}: no later week has more than"
            f" {counted(activity.stragglers, 'user')})"
        )
    people = counted(inactive, "person", "people")
    absences = {
        f"Gone quiet: {counted(quiet, 'user')}, last seen before {when}.": quiet,
        f"Inactive: {people} on the class list, never seen.": inactive,
        f"{QUIET} names them.": quiet + inactive,
    }
    absent = " ".join(sentence for sentence, count in absences.items() if count)
    return [f"The log was read up to {day(activity.end)}. {absent or 'Nobody has gone quiet.'}"]


def _overview(study: Study, groups: pd.Series) -> Table:
    sizes = groups.value_counts(sort=False)
    frame = pd.DataFrame(
        {
            "pattern": sizes.index.astype("str"),
            "users": sizes.to_numpy(),
            "share": 100 * sizes.to_numpy() / len(groups),
            "description": [
                *(describe_users(study, label) for label in study.shown_order),
                *["Nothing in the log."] * (INACTIVE in sizes),
            ],
        }
    )
    if (activity := study.features.activity) and activity.is_quiet.any():
        quiet = activity.is_quiet.groupby(groups[activity.users.index], observed=True).sum()
        frame["gone_quiet"] = pd.array(quiet.reindex(sizes.index), "Int64")
    return Table(
        "overview",
        "The patterns",
        frame,
        "Everybody is counted with their closest pattern, and the table Users says which that is. "
        "Figures are medians.",
        columns=[Column("share", format="percent"), Column("description", "What they do"), *frame],
        about=About.MEMBERS,
        front=True,
    )


def _with_weeks(result: Result, groups: pd.Series, activity: Activity) -> Result:
    sizes = groups.value_counts(sort=False).drop(INACTIVE, errors="ignore")
    about = Groups({name: int(size) for name, size in sizes.items()}, ("week_ending",))

    def chart(how: str, unit: int, title: str, y_title: str, note: str) -> Chart:
        totals = activity.by_week(groups.cat.codes, how).set_axis(list(sizes.index), axis=1)
        frame = (unit * totals / sizes.to_numpy()).round(2).rename(index=activity.calendar.label)
        return Chart(
            "line" if len(frame) > 2 else "bar",
            title,
            frame.reset_index(names="week_ending"),
            "week_ending",
            tuple(sizes.index),
            x_title="Week ending",
            y_title=y_title,
            note=note,
            about=about,
        )

    note = "The share of each pattern's users who did anything that week."
    shares = chart("count", 100, "Activity by week", "Percent active", note)
    days = chart("sum", 1, "Active days by week", "Days", "The mean over each pattern's users.")
    columns: list[Column | str] = [
        "week_ending",
        *alike(verbatim(sizes.index), "percent", (0, 100)),
    ]
    table = Table("weeks", shares.title, shares.data, note, columns=columns, about=about)
    charts = [replace(shares, limits=(0, 100), front=True), days]
    return result.extended(tables=[table], charts=charts if len(shares.data) > 1 else [])


def _quiet_users(study: Study, groups: pd.Series, activity: Activity) -> Table:
    users = activity.users.reindex(groups.index).assign(
        id=study.all_ids, pattern=groups.astype("str")
    )
    users = users[~(users["last_day"] >= activity.quiet_from)].sort_index()
    users = users.sort_values("last_day", na_position="first", kind="stable")
    frame = users[["id", "pattern"]].assign(
        last_seen=users["last_day"].map(activity.calendar.label, na_action="ignore").astype("str"),
        days_since=(activity.end - users["last_day"]).astype("Int64"),
        active_days=users["days"].fillna(0).astype(int),
    )
    frame = frame.fillna({"last_seen": "never"}).reset_index(names="name")
    note = (
        f"Those with no event from {activity.calendar.label(activity.quiet_from)} to "
        f"{activity.calendar.label(activity.end)}, the longest absent first."
    )
    return Table("gone_quiet", "Gone quiet", frame, note, columns=[*frame], about=About.MEMBERS)
