from typing import ClassVar, Literal

from pydantic import Field

from textclust.options import Checklist, Column, Columns, File, Files, Model, Options, Texts


class CommentsOptions(Options):
    """Code the open answers of a survey: by themes that are found, your codebook or your examples.

    Reads English, Chinese or both. An answer can have several themes or none. Names are masked,
    and no text leaves this computer.
    """

    analysis: ClassVar[str] = "comments"
    title: ClassVar[str] = "Open answers"
    question: ClassVar[str] = "What do people say in their open answers?"
    everyday: ClassVar[tuple[str, ...]] = ("text", "codebook", "examples", "preset")
    reads_labels: ClassVar[bool] = True
    checklist = Checklist("to_check", "text")

    files: Files = Field(kw_only=False, description="The survey's export: a row per respondent.")
    text: Columns = Field(
        default=(), description="The columns of open answers. By default, all that hold prose."
    )
    id: Column = Field(default=None, description="The column to show as each respondent's id.")
    codebook: File = Field(
        default=None,
        description="Your themes: a table of theme, and definition, keyword or example.",
    )
    examples: File = Field(
        default=None,
        description="Answers that you coded, to learn from: id and label, or a corrected report.",
    )
    preset: Literal["courses"] | None = Field(
        default=None, description="Ready-made topics, with a tone for each."
    )
    coder: File = Field(
        default=None, description="The coder.json of an earlier report, to code to its standard."
    )
    k: int | None = Field(
        default=None, ge=1, le=100, description="The number of themes to find. By default up to 30."
    )
    merge: dict[str, str] = Field(
        default={}, description="Themes to join, by the names that were found, such as Bus=Travel."
    )
    keep_names: Texts = Field(
        default=(), description="Names and terms to leave unmasked, such as Piaget."
    )
    model: Model = Field(
        default=None,
        description="A sentence-transformers BERT model, by name or folder; none for no download.",
    )
    labels: File = Field(
        default=None,
        description="People's codes to score against: id and label (joined by ;), or a column.",
    )
