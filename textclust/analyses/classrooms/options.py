from pydantic import Field

from textclust.options import Column, Columns, Files, Options


class ClassroomsOptions(Options):
    """Find the teaching styles in COPUS classroom observations.

    Takes percentages per session, a row per interval, a sheet per session with the codes across
    or down, or a GORP export.
    """

    analysis = "classrooms"
    title = "Teaching styles"
    question = "Which teaching styles do our classroom observations show?"
    everyday = ("files", "id", "k")

    files: Files = Field(kw_only=False, description="COPUS sheets, or a folder of them.")
    id: Column = Field(
        default=None,
        description="The column to report by, such as the course. Its sessions are averaged.",
    )
    k: int | None = Field(
        default=None, ge=2, le=20, description="The number of styles. By default, by vote."
    )
    session: Columns = Field(
        default=(), description="The columns that together tell one session from another."
    )
    time: Column = Field(default=None, description="The column with each interval's time.")
    observer: Column = Field(default=None, description="The column that names the observer.")
    attributes: Columns = Field(
        default=(), description="Columns to compare the styles on. By default, all that suit."
    )
    codes: dict[str, str] = Field(
        default={}, description="The COPUS code for each of your own headers, such as Talk=Lec."
    )
