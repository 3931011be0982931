"""Written comments: listed, and in themes when there are enough of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from textclust.analyses.courses.figures import Figures
from textclust.analyses.courses.inputs import Inputs
from textclust.analyses.courses.layout import latest_years, table, with_courses
from textclust.analyses.courses.options import CoursesOptions
from textclust.errors import Fault, InputError
from textclust.readers.offerings import KEY
from textclust.result import About, Chart, Column, Table
from textclust.scoring.naming import told_apart
from textclust.text.masking import Masker, names_and_ids

FEWEST_FOR_THEMES = 40
MOST_COMMENTS = 5000
"""Past this, only the latest years are read for themes and listed."""
QUOTATIONS = 2
KEYWORDS = 6


@dataclass(frozen=True)
class Comments:
    texts: pd.DataFrame
    """`course`, `year`, `question`, `text`; with themes `theme` and `rank` (0 is quoted first)."""
    keywords: Sequence[Sequence[str]] = ()
    """By the number in `theme`."""
    method: str = ""
    shortened: bool = False
    masker: Masker | None = None


def comments_of(inputs: Inputs, figures: Figures, options: CoursesOptions) -> Comments:
    """Sorted by their text, so that a comment's place does not lead back to a form."""
    offerings = figures.offerings
    large = offerings.index[offerings["shown"] & ~(offerings["responses"] < options.min_people)]
    texts = inputs.evaluations.comments
    texts = texts[pd.MultiIndex.from_frame(texts[KEY]).isin(large)]
    kept = texts if options.all_years else latest_years(texts, MOST_COMMENTS)
    masker = _masker(kept["text"], inputs, options)
    masked = map(masker.mask, kept["text"], kept["sender"])
    kept = kept.drop(columns="sender").assign(text=pd.Series([*masked], kept.index, "str"))
    kept = kept.sort_values([*KEY, "question", "text"], ignore_index=True)
    shortened = len(kept) < len(texts)
    if not options.themes or kept["text"].nunique() < FEWEST_FOR_THEMES:
        return Comments(kept, shortened=shortened, masker=masker)
    from textclust.text.comments import comment_themes

    try:
        themes = comment_themes(kept["text"].tolist(), model=options.model, seed=options.seed)
    except InputError as error:
        advice = " Or list the comments without themes: --no-themes."
        raise InputError(*(Fault(f.message + advice, f.option) for f in error.faults)) from error
    rank = {position: rank for best in themes.quotations for rank, position in enumerate(best)}
    kept["theme"] = themes.labels
    # After those chosen as quotations come the comments of about a sentence or two.
    kept["rank"] = (
        kept.index.to_series().map(rank).fillna(1000 + (kept["text"].str.len() - 120).abs())
    )
    return Comments(kept, themes.keywords, themes.method, shortened, masker)


def _masker(texts: pd.Series, inputs: Inputs, options: CoursesOptions) -> Masker:
    """All whom the files name are looked for. A course's code is nobody."""
    if texts.empty:
        return Masker(search=False)
    facts = inputs.facts
    known = {*inputs.evaluations.names, *inputs.students, *facts["teacher"].dropna()}
    names, ids = names_and_ids(known)
    return Masker(
        texts,
        dict.fromkeys(names, ""),
        dict.fromkeys(ids, "[student]"),
        keep={*options.keep_names, *facts["course"]},
    )


def _named(keywords: Sequence[Sequence[str]], texts: pd.Series) -> dict[str, str]:
    """Each theme's name and keywords, from words of these texts alone.

    The others came from other programmes' comments, and may name their courses or teachers.
    """
    from textclust.text.themes import name_from

    written = "\n".join(texts).casefold()
    own = [[word for word in words if word.casefold() in written] for words in keywords]
    names = told_apart([name_from(words) if words else "Other" for words in own])
    return {name: ", ".join(words[:KEYWORDS]) for name, words in zip(names, own, strict=True)}


def _counted(texts: pd.DataFrame, by: list[str], quotations: int) -> pd.DataFrame:
    """The comments in each theme, the most frequent first, with quotations from those same rows."""
    keys, ranked = [*by, "theme"], texts.sort_values(["rank", "text"])
    frame = ranked.groupby(keys).size().rename("comments").reset_index()
    total = frame.groupby(by)["comments"].transform("sum") if by else frame["comments"].sum()
    frame["share"] = 100 * frame["comments"] / total
    distinct = ranked.drop_duplicates([*keys, "text"]).groupby(keys)
    for turn in range(quotations):
        quoted = distinct.nth(turn).set_index(keys)["text"]
        frame = frame.join(quoted.rename("another_quotation" if turn else "quotation"), on=keys)
    return frame.sort_values(
        [*by, "comments"], ascending=[*(True for _ in by), False], kind="stable"
    )


def comment_sections(comments: Comments, figures: Figures) -> tuple[list[Table], list[Chart]]:
    texts = comments.texts[comments.texts["course"].isin(figures.courses.index)]
    if texts.empty:
        return [], []
    keywords: dict[str, str] = {}
    if comments.keywords:
        keywords = _named(comments.keywords, texts["text"])
        texts = texts.assign(theme=texts["theme"].map(dict(enumerate(keywords))))
    note = "As written, with names, ids and contact details masked. A name can be missed."
    if comments.shortened:
        note += " Earlier years are left out for length; --all-years keeps them."
    listed = with_courses(texts.drop(columns="rank", errors="ignore"), figures)
    listing = table(
        "comments",
        "Comments",
        listed,
        note,
        columns=[Column("text", "Comment"), "theme"],
        about=About.MEMBERS,
    )
    if not keywords or texts["theme"].isna().all():
        return [listing], []

    def themed(name: str, title: str, frame: pd.DataFrame) -> Table:
        note = "What the comments are about. A theme may hold both praise and complaints."
        return table(
            name,
            title,
            frame,
            note,
            columns=[Column("share", format="percent"), *frame],
            about=About.MEMBERS,
        )

    themes = _counted(texts, [], QUOTATIONS)
    themes.insert(3, "keywords", themes["theme"].map(keywords))
    by_course = with_courses(_counted(texts, ["course"], 1), figures)
    tables = [
        themed("themes", "Comment themes", themes),
        themed("course_themes", "Themes by course", by_course),
    ]
    offered = texts.join(figures.courses["programmes"].explode().rename("programme"), on="course")
    if offered["programme"].nunique() > 1:
        tables.append(
            themed("programme_themes", "Themes by programme", _counted(offered, ["programme"], 1))
        )
    bars = themes[["theme", "comments"]].rename(columns=str.capitalize)
    chart = Chart(
        "bar",
        "Comments by theme",
        bars,
        x="Theme",
        y=("Comments",),
        horizontal=True,
        about=About.MEMBERS,
    )
    return [*tables, listing], [chart]
