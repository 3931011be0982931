"""How files of one shape are read, as plain data that `study.toml` keeps."""

from pydantic import BaseModel, ConfigDict

IGNORE = "ignore"


class Plan(BaseModel):
    """A role for every column, and all else that reading must not guess.

    A role may carry a detail after a colon, as in `count:Agree` or `rating:1..5:reversed`.
    """

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    input: str = "files"
    """The option that the files were given in."""
    layout: str
    header: list[int] = []
    """The numbers of the header's rows."""
    columns: dict[str, str] = {}
    questions: dict[str, str] = {}
    """Where a column lists the questions: the role of each."""
    leave_out: dict[str, str] = {}
    """By column, a pattern for the cells that mark a row as no response."""
    settings: dict[str, str] = {}
    """Such as the order of dates, the decimal mark and what the numbers hold."""
    files: dict[str, dict[str, str]] = {}
    """Each file or sheet of this shape, with what its name gives."""

    def role(self, column: str) -> str:
        return self.columns.get(column, "").partition(":")[0]

    def detail(self, column: str) -> str:
        return self.columns.get(column, "").partition(":")[2]

    def having(self, *roles: str) -> list[str]:
        """The columns with any of these roles, from left to right."""
        return [column for column in self.columns if self.role(column) in roles]
