"""A column of answers: which scale it is on, and each cell's place on that scale."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice

import numpy as np

from textclust.readers.evaluations.model import NO_TICK, Guide
from textclust.readers.evaluations.questionnaire import Question
from textclust.readers.numbers import is_number, number_of
from textclust.readers.scales import KNOWN_SCALES, Scale, means_no_answer
from textclust.readers.sheet import Sheet
from textclust.wording import listed, quoted

VALUES_TRIED = 150
"""Only a column's most frequent values decide what it is, so free text costs little."""


def given(sheet: Sheet, column: str, guide: Guide) -> dict[str, int]:
    """How often each answer occurs, most frequent first, without those that mean no answer."""
    cells = sheet.cells[column].array
    counts = np.bincount(cells.codes, minlength=len(cells.categories))
    common = np.argsort(-counts, kind="stable")[: min(VALUES_TRIED, np.count_nonzero(counts))]
    texts = cells.categories.array.take(common).tolist()
    return {
        text: count
        for text, count in zip(texts, counts[common].tolist(), strict=True)
        if (guide.scale and guide.scale.code(text) is not None)
        or not means_no_answer(text, guide.missing)
    }


def covered(scale: Scale, values: Mapping[str, int]) -> int:
    return sum(count for text, count in values.items() if scale.code(text) is not None)


def best_scale(values: Mapping[str, int], own: Scale | None) -> Scale | None:
    """The scale that most of the values are on. Labels say more than the numbers beside them."""
    scales = [*KNOWN_SCALES]
    if own:
        scales.insert(len(scales) if own.ends else 0, own)
    best = max(scales, key=lambda scale: covered(scale, values))
    return best if covered(best, values) else None


def mostly_numbers(values: Mapping[str, int]) -> bool:
    return 2 * sum(n for text, n in values.items() if is_number(text)) > sum(values.values())


def in_order(values: Iterable[str]) -> str:
    """The values that a message shows."""
    texts = [*dict.fromkeys(values)]
    if all(map(is_number, texts)):
        return listed(sorted(texts, key=number_of), 12)
    return quoted(sorted(text[:40] for text in islice(texts, 12)), 8)


def ask_for_scale(sheet: Sheet, what: str, values: Mapping[str, int], numbers: bool) -> None:
    advice = (
        "Bare numbers do not say how long the scale is or which end is good: give its ends,"
        " worst first, as in --answers 1..5 or --answers 5..1."
        if numbers
        else "They are on no known scale: list them, worst first, as in --answers Bad,OK,Good."
    )
    sheet.log.fault(f"{sheet.title}: {what} {in_order(values)}. {advice}", "answers")


def facing(scale: Scale, question: Question, sheet: Sheet) -> Scale:
    """The scale, turned the question's way."""
    try:
        return scale.directed(question.direction)
    except ValueError as error:
        message = f"'{question.name}' is marked as best in the middle, but {error}."
        sheet.log.fault(message, "paragraphs")
        return scale


def read_ticks(
    sheet: Sheet, columns: Mapping[str, Question], guide: Guide
) -> dict[tuple[str, Scale], np.ndarray]:
    """The codes in each question's column, by question and scale."""
    ticks, unplaced = {}, {}
    for column, question in columns.items():
        values, own = given(sheet, column, guide), question.scale or guide.scale
        scale = question.scale or best_scale(values, own)
        if values and not own and (not scale or mostly_numbers(values)):
            unplaced[question.name] = values
            continue
        # SPSS keeps a number behind each label, for labels that are on no scale.
        labels, numbers = sheet.grid.value_labels.get(column, {}), {}
        if (
            own
            and own.ends
            and labels
            and not (scale and covered(scale, values) == sum(values.values()))
        ):
            scale, numbers = own, {text: f"{labels[text]:g}" for text in values if text in labels}
        scale = scale or own or KNOWN_SCALES[0]
        codes = _codes(sheet, column, partial(_code_on, scale, guide, numbers))
        ticks[question.name, facing(scale, question, sheet)] = codes
    for numeric in (True, False):
        alike = {name: v for name, v in unplaced.items() if mostly_numbers(v) == numeric}
        if alike:
            found = {text: 1 for values in alike.values() for text in values}
            ask_for_scale(sheet, f"the answers to {quoted(alike, 3)} are", found, numeric)
    return ticks


def _code_on(scale: Scale, guide: Guide, numbers: Mapping[str, str], text: str) -> int:
    """A value inside the scale is never a missing code."""
    code = scale.code(numbers.get(text, text))
    if code is not None:
        return code
    if means_no_answer(numbers.get(text, text), guide.missing):
        return NO_TICK
    raise ValueError(
        f"is not on the scale ({scale.name}): correct it, give the scale with --answers,"
        " list the value under --missing, or choose the columns with --questions"
    )


def _codes(sheet: Sheet, column: str, code_of: Callable[[str], int]) -> np.ndarray:
    cells = sheet.cells[column].array
    texts, used = cells.categories.tolist(), np.flatnonzero(np.bincount(cells.codes))
    codes = np.full(len(texts), NO_TICK, np.int8)
    try:
        codes[used] = [code_of(texts[at]) for at in used]
    except ValueError:
        sheet.convert(column, code_of, "answers")  # Slower, but it names each faulty cell.
    return codes[cells.codes]
