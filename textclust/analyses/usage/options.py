"""The options of `usage`."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from textclust.options import Column, ColumnOf, File, Files, Mark, Options, Texts


class Feature(BaseModel):
    """A figure to work out for each user from the log."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    measure: Literal["count", "sessions", "days", "span", "kinds"] = "count"
    events: Texts = ()
    """The kinds of event that count, where `*` stands for any text. By default, all."""
    role: str | None = None


def _day_as_text(value: object) -> object:
    return value.strftime("%Y-%m-%d") if isinstance(value, date) else value


class UsageOptions(Options):
    """Find the patterns in how people use a learning platform, from its log.

    Reads Moodle's log report, xAPI statements, daily counts, or any table of user, time and event.
    """

    analysis = "usage"
    title = "Usage patterns"
    question = "In which ways do people use our platform?"
    everyday = ("files", "profiles", "until", "user", "time", "event")
    takes_class_list = True

    files: Files = Field(default=(), kw_only=False, description="Logs, with a row per event.")
    features: File = Field(
        default=None, description="In place of a log: a row per user and a column per feature."
    )
    until: Annotated[str | None, BeforeValidator(_day_as_text)] = Field(
        default=None, description="Read the log up to and including this day, such as 2025-02-16."
    )
    quiet_days: int = Field(
        default=7, ge=1, description="Days without an event after which a user has gone quiet."
    )
    outcomes: Annotated[Texts, ColumnOf("profiles")] = Field(
        default=(), description="The columns of the profiles that the report leads with."
    )
    user: Column = Field(default=None, description="The column that says who acted.")
    time: Column = Field(default=None, description="The column of times, dates or day numbers.")
    event: Column = Field(default=None, description="The column that says what was done.")
    count: Column = Field(
        default=None, description="The column that says how many events a row stands for."
    )
    kinds: File = Field(
        default=None, description="A table that gives the kind of each event or resource."
    )
    columns: Annotated[Texts, ColumnOf("features")] = Field(
        default=(), description="The features to use. By default, all."
    )
    skip_users: Texts = Field(default=(), description="Users to leave out.")
    keep_staff: bool = Field(
        default=False, description="Keep the accounts that grade, edit the course or read reports."
    )
    show_names: bool = Field(
        default=False, description="Show users' names in the report in place of codes."
    )
    idle_minutes: int = Field(
        default=30, ge=1, le=1440, description="A longer pause than this ends a session."
    )
    define: Annotated[dict[str, Feature], Mark.STUDY] = Field(
        default={}, description="Your own features, by name: a measure, its events and a role."
    )
    roles: dict[str, str] = Field(
        default={}, description="The role of each feature, such as posts=authoring."
    )
    cuts: Annotated[dict[str, list[float]], Mark.STUDY] = Field(
        default={}, description="For a feature, the highest value of each level but the last."
    )
    k: int | None = Field(
        default=None, ge=1, description="Number of patterns. By default the data decides."
    )
    min_classes: int = Field(default=3, ge=2, le=30, description="Classes in the smallest model.")
    max_classes: int = Field(default=15, ge=2, le=30, description="Classes in the largest model.")
    theme_share: float = Field(
        default=70, ge=50, lt=100, description="Percent of a class that a theme must exceed."
    )
    support: float = Field(
        default=10, gt=0, le=100, description="Percent of classes that must share a pattern."
    )
    smallest: float | None = Field(
        default=None, ge=0, le=100, description="Least percent of users in a pattern (usually 15)."
    )
    largest: float | None = Field(
        default=None, gt=0, le=100, description="Most percent of users in a pattern (usually 30)."
    )
    bootstrap: int = Field(
        default=0, ge=0, le=9999, description="Samples for a likelihood-ratio test of each model."
    )
    engine: Annotated[Literal["duckdb", "spark"], Mark.LOCAL] = Field(
        default="duckdb", description="What works out the features from the log."
    )
    master: Annotated[str | None, Mark.LOCAL] = Field(
        default=None, description="The address of the Spark cluster."
    )
