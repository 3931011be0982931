from typing import Annotated, Any, ClassVar

from pydantic import Field

from textclust.options import Audience, Checklist, Column, File, Files, Mark, Model, Options, Texts


class _Transcripts(Options):
    files: Files = Field(
        kw_only=False,
        description="Transcripts (txt, md, docx, pdf, vtt, srt, html, json), a folder, or a table.",
    )


class ThemeOptions(Options):
    """What `interviews` and `keywords` share."""

    k: int | None = Field(
        default=None, ge=1, description="The number of themes. By default it is found."
    )
    codebook: File = Field(
        default=None,
        description="Your themes with keywords, or a corrected report.xlsx. For interviews, also "
        "with definitions or examples.",
    )
    merge: dict[str, str] = Field(
        default={}, description="Themes to join, by the names that were found, such as Bus=Travel."
    )
    speakers: Texts = Field(
        default=(),
        description="Whose turns to use, such as P* or all. By default, all but the interviewer's.",
    )
    pseudonyms: File = Field(
        default=None,
        description="Your own pseudonyms for people and places: a table of name and pseudonym.",
    )
    mask: bool = Field(
        default=True, description="Find and hide people's names, ids and contact details."
    )
    keep_names: Texts = Field(
        default=(), description="Names and terms to leave unmasked, such as Piaget."
    )
    dictionary: File = Field(
        default=None, description="Terms to keep whole and count as keywords, one to a line."
    )
    synonyms: File = Field(
        default=None, description="A keyword on each line, followed by its variants, with commas."
    )
    text: Column = Field(default=None, description="In a table of texts, the column of text.")
    interview: Column = Field(
        default=None, description="In a table of texts, the column that names the interview."
    )
    speaker: Column = Field(
        default=None, description="In a table of texts, the column that names the speaker."
    )
    model: Model = Field(
        default=None,
        description="A sentence-transformers model, by name or folder; none for no download.",
    )
    vectors: Annotated[Any, Mark.PYTHON] = Field(
        default=None,
        description="Your own vectors: a function from words to an array, or KeyedVectors.",
    )
    word2vec: File = Field(default=None, description="Your own vectors, as a word2vec file.")
    clusterer: Annotated[Any, Mark.PYTHON] = Field(
        default=None, description="A scikit-learn clusterer to use instead of DB-Kmeans."
    )
    eps: float | None = Field(
        default=None, gt=0, description="DBSCAN's radius. By default many are tried."
    )
    min_samples: int | None = Field(
        default=None, ge=1, description="DBSCAN's minPts. By default several are tried."
    )
    dimensions: int | None = Field(
        default=None, ge=1, description="Cluster on so many principal components, as in the paper."
    )


class InterviewsOptions(ThemeOptions, _Transcripts):
    """Find the themes in interview transcripts, with keywords and quotations for each.

    Reads English, Chinese or both. The interviewer's turns are left out, and no text leaves this
    computer.
    """

    analysis: ClassVar[str] = "interviews"
    title: ClassVar[str] = "Interview themes"
    question: ClassVar[str] = "What do people talk about in these interviews?"
    everyday: ClassVar[tuple[str, ...]] = ("k", "codebook", "pseudonyms", "profiles")
    reads_labels: ClassVar[bool] = True
    checklist = Checklist("passages", "passage", chances="codings")
    audiences = (
        Audience("project.qdpx", "For NVivo", "The coded transcripts, as a REFI-QDA project."),
        Audience("*-maxqda.qdpx", "For MAXQDA", "The same, with the line ends that it needs."),
    )

    top: int | None = Field(
        default=None,
        ge=2,
        le=20_000,
        description="How many keywords to take. By default up to 550, as the text allows.",
    )
    stopwords: File = Field(default=None, description="Words that are never keywords.")
    keywords: File = Field(
        default=None, description="Your own keywords, to use instead of extracted ones."
    )
    examples: File = Field(
        default=None,
        description="Passages that you coded, to learn from: id and label, or a corrected report.",
    )
    coder: File = Field(
        default=None, description="The coder.json of an earlier report, to code to its standard."
    )
    labels: File = Field(
        default=None,
        description="People's codes to score against: id and label, for passages or keywords.",
    )
    profiles: File = Field(
        default=None,
        description="Interviewees' attributes: a table with the transcript's name first.",
    )
