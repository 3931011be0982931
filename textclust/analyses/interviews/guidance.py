"""Reading what the user knows of the passages: definitions, coded ones, and a saved coder."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import cast

import pandas as pd

from textclust.analyses.comments import guidance
from textclust.analyses.comments.guidance import Coded
from textclust.analyses.comments.options import CommentsOptions
from textclust.analyses.comments.survey import Survey
from textclust.analyses.interviews.material import Material
from textclust.analyses.interviews.options import InterviewsOptions, ThemeOptions
from textclust.analyses.known import read_labels
from textclust.codes import matching, tidied
from textclust.errors import InputError
from textclust.readers.tables import TableReader
from textclust.text.coding.codebook import Code
from textclust.text.coding.coder import Coder


@dataclass(frozen=True)
class Units:
    """What people can give codes to: a passage, or a whole interview."""

    survey: Survey
    """Each as a respondent with one answer, which is how coded texts are read and scored."""
    passages: list[list[int]]


@dataclass(frozen=True)
class Guidance:
    codes: list[Code] = field(default_factory=list)
    start: Coder | None = None
    examples: Coded = field(default_factory=Coded)
    labels: Coded = field(default_factory=Coded)
    keyword_labels: pd.Series | None = None
    units: Units | None = None

    @property
    def sets_themes(self) -> bool:
        """Corrections of a report build on its themes. Other examples bring their own."""
        return bool(self.codes or self.start or (self.examples.codes and not self.examples.offered))


def read_guidance(
    material: Material, options: InterviewsOptions, reader: TableReader, is_described: bool
) -> Guidance:
    if options.coder is not None and options.codebook is not None:
        message = "--codebook and --coder each say what the themes are. Give one of them."
        raise InputError(message, option="coder")
    hide, shared = material.privacy.text, as_for_comments(options)
    codes = [
        Code(hide(c.name), hide(c.definition), _kept(c, material), tuple(map(hide, c.examples)))
        for c in (guidance.read_codebook(shared, reader) if is_described else [])
    ]
    found = Guidance(codes, guidance.read_coder(shared, reader))
    if options.examples is None and options.labels is None:
        return found
    units = _units(material)
    themes = [code.name for code in (found.start.codes if found.start else codes)]

    def coded(option: str) -> Coded:
        labelled = guidance.read_coded(shared, option, units.survey, reader, themes)
        return replace(
            labelled, codes={at: (*map(hide, names),) for at, names in labelled.codes.items()}
        )

    found = replace(found, examples=coded("examples"), units=units)
    if _labels_texts(options, units, reader):
        return replace(found, labels=coded("labels"))
    return replace(found, keyword_labels=read_labels(options.labels, options, reader))


def as_for_comments(options: ThemeOptions) -> CommentsOptions:
    """The options that guide and score a coder are the same in both analyses."""
    return cast(CommentsOptions, options)


def _kept(code: Code, material: Material) -> tuple[str, ...]:
    return tuple(word for word in code.keywords if material.privacy.text(word) == word)


def _units(material: Material) -> Units:
    members: dict[str, list[int]] = defaultdict(list)
    for at, (code, passage) in enumerate(zip(material.ids, material.passages, strict=True)):
        item = material.interviews[passage.interview]
        for name in dict.fromkeys([code, item.name, item.key]):
            members[name].append(at)
    passages = [
        sorted(item, key=lambda at: material.passages[at].start) for item in members.values()
    ]
    texts = [" ".join(material.passages[at].text for at in item) for item in passages]
    answers = pd.DataFrame({"respondent": range(len(texts)), "question": "Passage", "text": texts})
    ids, none = pd.Series([*members], dtype="str"), pd.DataFrame()
    return Units(Survey(ids, answers, {"Passage": "Passage"}, none, none, None, set()), passages)


def _labels_texts(options: InterviewsOptions, units: Units, reader: TableReader) -> bool:
    """Whether --labels goes by passages or interviews, and not by keywords."""
    for grid in reader.grids(options.labels, "labels"):
        for _, column in grid.cells.items():
            cells = [cell for cell in map(tidied, column.tolist()) if cell]
            if len(matching(set(cells), units.survey.ids.tolist())) > len(cells) / 3:
                return True
    return False
