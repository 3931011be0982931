from typing import ClassVar

from pydantic import Field

from textclust.analyses.interviews.options import ThemeOptions
from textclust.options import Files, Options


class _Words(Options):
    files: Files = Field(
        kw_only=False, description="The words: a table's first column, or one to a line."
    )


class KeywordsOptions(ThemeOptions, _Words):
    """Group a ready list of keywords into themes. Every word is kept.

    With the texts that the words came from, the themes also follow how the words are used there.
    """

    analysis: ClassVar[str] = "keywords"
    title: ClassVar[str] = "Keyword themes"
    question: ClassVar[str] = "Which of these words belong together?"
    everyday: ClassVar[tuple[str, ...]] = ("corpus", "k", "codebook", "labels")

    corpus: Files = Field(
        default=(), description="Texts that use the words: transcripts, or a table of texts."
    )
