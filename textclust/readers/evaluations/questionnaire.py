"""The paragraph file: which questions count, in which paragraph, and which way round."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from textclust.errors import InputError
from textclust.options import Source
from textclust.readers.asking import NUMBERING, unnumbered
from textclust.readers.observations import marks
from textclust.readers.offerings.columns import column_for, headers, refuse
from textclust.readers.scales import Direction, Scale, declared, spelling
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader

QUESTION = headers(
    "question, question text, question code, question id, item, domanda, quesito, frage, 题目,"
    " 问题, 題目, 問題, 评价指标"
)
_PARAGRAPH = headers(
    "paragraph, section, group, theme, topic, category, dimension, paragrafo, sezione, 维度,"
    " 維度, 类别"
)
_DIRECTION = headers("direction, polarity, scoring, direzione, verso, 方向")
_REVERSED = headers(
    "reversed, reverse, reverse scored, reverse coded, reverse worded, reverse scoring, inverted,"
    " negative, negatively worded, invertita, inversa, 反向, 反向题, 反向计分"
)
_DIRECTIONS: dict[str, Direction] = {
    "": "normal",
    "normal": "normal",
    "reversed": "reversed",
    "reverse": "reversed",
    "middle": "middle",
}
GRID_ROW = re.compile(r".*\S\s*\[([^\[\]]+)\]")


@dataclass(frozen=True)
class Question:
    name: str
    paragraph: str | None = None
    direction: Direction = "normal"
    scale: Scale | None = None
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


def read_questionnaire(source: Source | None, reader: TableReader) -> Questionnaire:
    expect = (*QUESTION, *_PARAGRAPH, "direction")
    questions: dict[str, Question] = {}
    for sheet in reader.sheets(source, "paragraphs", expect) if source is not None else ():
        _add(sheet, questions)
    reader.log.raise_faults()
    if source is not None and not questions:
        raise InputError("The paragraph file lists no question.", option="paragraphs")
    return Questionnaire(tuple(questions.values()))


def _add(sheet: Sheet, questions: dict[str, Question]) -> None:
    name = sheet.require(QUESTION, role="question")
    codes = sheet.text(code) if (code := column_for(sheet, QUESTION, role="question")) else {}
    direction = sheet.find(_DIRECTION)
    turned = None if direction else sheet.find(_REVERSED, role="direction")
    answers = sheet.find(["answers", "scale"])
    paragraph = sheet.find(
        _PARAGRAPH, required=not (direction or turned or answers), role="paragraph"
    )
    sheet.leave_out(sheet.text(name) == "", "no question")
    if paragraph:
        sheet.leave_out(sheet.text(paragraph) == "", "no paragraph")
    directions = sheet.convert(direction, _direction) if direction else {}
    directions = sheet.convert(turned, _ticked) if turned else directions
    scales = sheet.convert(answers, _scale) if answers else {}
    paragraphs = sheet.text(paragraph) if paragraph else {}
    for row, text in sheet.text(name).items():
        part, scale = paragraphs.get(row, text), scales.get(row)
        same = (q.paragraph for q in questions.values() if spelling(q.paragraph) == spelling(part))
        question = Question(
            text, next(same, part), directions.get(row, "normal"), scale, codes.get(row, "")
        )
        if replace(questions.setdefault(spelling(text), question), name=text) != question:
            here = sheet.cells.index.to_series() == row
            refuse(sheet, name, here, "is listed twice, in different ways")


def _direction(text: str) -> Direction:
    if spelling(text) not in _DIRECTIONS:
        raise ValueError("is not normal, reversed or middle")
    return _DIRECTIONS[spelling(text)]


def _ticked(text: str) -> Direction:
    if spelling(text) in (*_DIRECTIONS, "r"):
        return _DIRECTIONS.get(spelling(text), "reversed")
    return "reversed" if spelling(text) in ("si", "sì") or marks(text) else "normal"


def _scale(text: str) -> Scale | None:
    try:
        return declared(text) if text else None
    except InputError:
        raise ValueError("is not a scale such as 1..5 or Bad,OK,Good") from None
