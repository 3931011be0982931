"""The paragraph file: which questions count, in which paragraph, and which way round."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from textclust.errors import InputError
from textclust.readers.layout import Layout
from textclust.readers.observations import marks
from textclust.readers.scales import (
    DIRECTIONS,
    GRID_ROW,
    NUMBERING,
    Direction,
    declared,
    spelling,
    unnumbered,
)
from textclust.readers.sheet import Sheet

PARAGRAPHS = Layout(
    "paragraphs",
    one=("question", "code", "paragraph", "direction", "reversed", "answers"),
    required=("question",),
)


@dataclass(frozen=True)
class Question:
    name: str
    paragraph: str | None = None
    direction: Direction | None = None
    scale: str = ""
    code: str = ""
    """Another name for it, where the paragraph file has two."""


@dataclass(frozen=True)
class Questionnaire:
    """Empty when there is no paragraph file."""

    questions: tuple[Question, ...] = ()

    @cached_property
    def _by_spelling(self) -> dict[str, Question]:
        """Also without its number, which may change, unless only that tells two apart."""
        bare = [spelling(unnumbered(question.name)) for question in self.questions]
        pairs = zip(bare, self.questions, strict=True)
        listed = {text: question for text, question in pairs if bare.count(text) == 1}
        listed |= {
            spelling(question.code): question for question in self.questions if question.code
        }
        return listed | {spelling(question.name): question for question in self.questions}

    def match(self, *texts: str) -> Question | None:
        """The listed question that a header is: whole, or by its number, text or grid row."""
        parts = [*texts]
        for text in texts:
            for pattern in (GRID_ROW, NUMBERING):
                parts += found.groups() if (found := pattern.fullmatch(text)) else ()
        listed = self._by_spelling
        return next((listed[key] for key in map(spelling, parts) if key in listed), None)

    def absent(self, found: Iterable[str]) -> list[str]:
        names = set(found)
        return [question.name for question in self.questions if question.name not in names]


def read_questionnaire(sheets: Sequence[Sheet]) -> Questionnaire:
    questions: dict[str, Question] = {}
    for sheet in sheets:
        sheet.log.raise_faults()
        _add(sheet, questions)
        sheet.log.raise_faults()
    if sheets and not questions:
        raise InputError("The paragraph file lists no question.", option="paragraphs")
    return Questionnaire(tuple(questions.values()))


def _add(sheet: Sheet, questions: dict[str, Question]) -> None:
    for role in ("question", "paragraph"):
        if sheet.column(role):
            sheet.leave_out(sheet.joined(role) == "", f"no {role}")
    turned, answers = sheet.column("direction") or sheet.column("reversed"), sheet.column("answers")
    read = direction_of if sheet.column("direction") else _ticked
    directions = sheet.convert(turned, read) if turned else {}
    scales = sheet.convert(answers, _scale) if answers else {}
    paragraphs, codes, names = map(sheet.joined, ("paragraph", "code", "question"))
    for row, text in names.items():
        part = paragraphs[row] or text
        same = (q.paragraph for q in questions.values() if spelling(q.paragraph) == spelling(part))
        question = Question(
            text, next(same, part), directions.get(row), scales.get(row, ""), codes[row]
        )
        if replace(questions.setdefault(spelling(text), question), name=text) != question:
            here = names.index.to_series() == row
            sheet.refuse(str(names.name), here, "is listed twice, in different ways")


def direction_of(text: str) -> Direction:
    for direction in DIRECTIONS:
        if spelling(text or "normal") in (direction, direction.removesuffix("d")):
            return direction
    raise ValueError("is not normal, reversed, middle or unjudged")


def _ticked(text: str) -> Direction:
    try:
        return direction_of(text)
    except ValueError:
        return "reversed" if spelling(text) in ("r", "si") or marks(text) else "normal"


def _scale(text: str) -> str:
    try:
        return text if text and declared(text) else ""
    except InputError:
        raise ValueError("is not a scale such as 1..5 or Bad,OK,Good") from None
