"""When each user was active, week by week, and who has gone quiet."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.readers.logs.events import Events
from textclust.readers.logs.times import Calendar

TRAILING = 0.25
"""A log has trailed off once its weeks have under this share of the busiest week's users."""
LAST_DAY = "SELECT max(day) AS day FROM {events} WHERE fault = 0"
WEEKS = """
SELECT person, CAST(floor(({end:d} - day) / 7) AS INT) AS weeks_ago,
    count(DISTINCT day) AS days, max(day) AS last_day
FROM {events} WHERE fault = 0 GROUP BY 1, 2
"""


@dataclass(frozen=True)
class Activity:
    """Weeks are counted back from the last day, so that the latest one is whole."""

    weeks: pd.DataFrame
    """A row per user and week with any event: `user` (a row of `users`), `weeks_ago` and `days`."""
    users: pd.DataFrame
    """The number of active `days` and the `last_day`, indexed by what the log calls each user."""
    calendar: Calendar
    end: int
    """The last day that was read."""
    quiet_from: int
    """Those with no event on this day or after have gone quiet."""
    has_trailed_off: bool

    @property
    def is_quiet(self) -> pd.Series:
        return self.users["last_day"] < self.quiet_from

    def by_week(self, groups: pd.Series, how: str) -> pd.DataFrame:
        """Take the `count` or `sum` of each group's active days, by the last day of each week."""
        group = groups.reindex(self.users.index).to_numpy()[self.weeks["user"]]
        counts = self.weeks.groupby(["weeks_ago", group])["days"].agg(how).unstack(fill_value=0)
        # A long pause is cut to its first and last week, as one stray date would add hundreds.
        shown = np.unique(counts.index.to_numpy()[:, None] + [-1, 0, 1]).clip(0, counts.index.max())
        counts = counts.reindex(np.unique(shown)[::-1], fill_value=0)
        return counts.set_axis(self.end - 7 * counts.index)


def activity_in(events: Events, quiet_days: int) -> Activity:
    end = int(events.fetch(LAST_DAY)["day"].item()) if events.until is None else events.until
    weeks = events.fetch(WEEKS, end=end)
    position, persons = pd.factorize(weeks["person"], sort=True)
    users = weeks.groupby(position).agg({"days": "sum", "last_day": "max"})
    # After a course has ended, nearly everybody would count as quiet.
    active = weeks["weeks_ago"].value_counts()
    idle_weeks = active.index[active >= TRAILING * active.max()].min()
    busy_until = end - 7 * int(idle_weeks) if events.until is None else end
    return Activity(
        weeks[["weeks_ago", "days"]].assign(user=position),
        users.set_axis(events.people[persons]),
        events.calendar,
        end,
        busy_until - quiet_days + 1,
        busy_until < end,
    )
