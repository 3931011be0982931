"""Answer scales: which answers there are, in which order, and which of them are positive."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from textclust.errors import InputError

Direction = Literal["normal", "reversed", "middle"]
LONGEST_SCALE = 101

_RANGE = re.compile(r"([-+]?\d+)\s*(?:\.\.+|…|-|–|to)\s*([-+]?\d+)")
_NUMBER = re.compile(r"([-+]?\d+)(?:[.,]0+)?")
_NUMBERED = re.compile(
    r"\(?(?P<before>[-+]?\d+)\s*[-–=.:)、\s]\s*(?P<after>\D+)"
    r"|(?P<label>\D+?)\s*[(=]\s*(?P<number>[-+]?\d+)分?\)?"
    r"|[a-j][.)、]\s*(?P<lettered>\D+)"
)


@lru_cache(maxsize=10_000)
def spelling(text: str) -> str:
    """A label without what typists vary: case, accents, width, spacing and the final stop."""
    letters = unicodedata.normalize("NFKD", text.replace("−", "-").replace("’", "'"))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    plain = re.sub(r"(?<=[aeiou])'(?!\w)", "", plain, flags=re.IGNORECASE)  # Italian piu' for più
    words = " ".join(plain.casefold().replace("_", " ").split()).rstrip(".。")
    whole = _NUMBER.fullmatch(words)
    return str(int(whole[1])) if whole else words


@lru_cache(maxsize=10_000)
def number_and_label(text: str) -> tuple[str, str]:
    """The two parts of `4 - Agree`, `Agree (4)` or `B. Agree`; either may be empty."""
    if parts := _NUMBERED.fullmatch(spelling(text)):
        number = parts["before"] or parts["number"] or ""
        return spelling(number), spelling(parts["after"] or parts["label"] or parts["lettered"])
    return "", ""


class Answer(NamedTuple):
    label: str
    points: int
    """Above zero when the answer is positive and zero at a neutral midpoint; more is better."""


@dataclass(frozen=True)
class Scale:
    """The steps of a scale in order, each with its spellings. A survey need not use every step."""

    name: str
    steps: tuple[tuple[str, ...], ...]
    points: tuple[int, ...]
    ends: tuple[int, int] | None = None
    """The worst and the best number of a numeric scale."""
    direction: Direction = "normal"
    evaluative: bool = True
    """False where the labels alone do not show that a question rates the course, as yes and no."""

    @cached_property
    def answers(self) -> list[Answer]:
        steps = zip(self.steps, self.points, strict=True)
        return [Answer(label, points) for step, points in steps for label in step]

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {spelling(answer.label): code for code, answer in enumerate(self.answers)}

    def code(self, text: str) -> int | None:
        """Which of `answers` a whole cell stands for, if it is on this scale."""
        number, label = number_and_label(text)
        return self._codes.get(spelling(text), self._codes.get(number if self.ends else label))

    def directed(self, direction: Direction) -> "Scale":
        """The scale for a question whose good end is the other one, or the middle."""
        if direction in ("normal", self.direction) or self.direction == "middle":
            return self
        if direction == "reversed":
            ends = self.ends and (self.ends[1], self.ends[0])
            name = f"{self.name}, reversed"
            return replace(
                self, name=name, points=self.points[::-1], ends=ends, direction=direction
            )
        if len(self.steps) % 2 == 0:
            raise ValueError(f"the scale {self.name} has no middle answer")
        points = tuple(-abs(step) or 1 for step in _centred(len(self.steps)))
        return replace(
            self, name=f"{self.name}, best in the middle", points=points, direction=direction
        )


def _centred(length: int) -> tuple[int, ...]:
    half = length // 2
    return tuple(step for step in range(-half, half + 1) if step or length % 2)


def declared(answers: str, positive_from: str | None = None) -> Scale:
    """The user's scale, worst first: `1..5`, `5..1`, `-2..2` or `Bad, OK, Good`."""
    ends = None
    if numbers := _RANGE.fullmatch(answers.strip().replace("−", "-")):
        worst, best = ends = int(numbers[1]), int(numbers[2])
        step = 1 if best > worst else -1
        labels = [str(n) for n in range(worst, best + step, step)[: LONGEST_SCALE + 1]]
    else:
        separator = next((mark for mark in ("|", ";", "..", "，", "、") if mark in answers), ",")
        labels = [label.strip() for label in answers.split(separator)]
        if separator == "..":
            labels = []
    keys = [spelling(label) for label in labels]
    if not 2 <= len(set(keys)) == len(keys) <= LONGEST_SCALE or "" in keys:
        raise InputError(
            f"'{answers}' is not an answer scale. Give its ends, worst first, as in --answers 1..5,"
            " or each of its labels once, as in --answers Bad,OK,Good.",
            option="answers",
        )
    points = _centred(len(labels))
    if positive_from is not None:
        if spelling(positive_from) not in keys[1:]:
            raise InputError(
                f"--positive-from '{positive_from}' is not one of {', '.join(labels[1:])}.",
                option="positive_from",
            )
        first = keys.index(spelling(positive_from))
        points = tuple(step - first + (step >= first) for step in range(len(labels)))
    name = f"{labels[0]} to {labels[-1]}"
    return Scale(name, tuple((label,) for label in labels), points, ends)


def _ladder(name: str, *steps: str, evaluative: bool = True) -> Scale:
    spellings = tuple(tuple(step.split("|")) for step in steps)
    return Scale(name, spellings, _centred(len(steps)), evaluative=evaluative)


def _two_sided(name: str, bad: str, good: str, *neutral: str) -> Scale:
    """A scale of two opposite words, each made stronger or weaker by the usual adverbs."""
    strong = ("Strongly", "Very", "Completely", "Totally", "Fully", "Definitely", "Extremely")
    weak = ("Slightly", "Somewhat", "Partly", "Partially", "Rather", "Tend to", "Fairly")

    def degrees(word: str) -> list[str]:
        return [
            "|".join(f"{adverb} {word}" for adverb in strong) + f"|{word.capitalize()} strongly",
            f"{word.capitalize()}|Mostly {word}|Moderately {word}",
            "|".join(f"{adverb} {word}" for adverb in weak) + f"|{word.capitalize()} somewhat",
        ]

    neither = [f"Neither {a} {n} {b}" for a, b in ((good, bad), (bad, good)) for n in ("nor", "or")]
    middle = [*neither, f"{neither[0]} (neutral)", "Neutral", "Neither", *neutral]
    return _ladder(name, *degrees(bad), "|".join(middle), *degrees(good)[::-1])


KNOWN_SCALES = (
    _two_sided("agreement", "disagree", "agree", "Undecided", "Uncertain"),
    _two_sided("satisfaction", "dissatisfied", "satisfied"),
    _two_sided("satisfaction", "unsatisfied", "satisfied"),
    _two_sided("favour", "unfavorably", "favorably"),
    _ladder(
        "quality",
        *("Terrible", "Very poor|Very bad", "Poor|Bad|Below average"),
        "Fair|Average|Neutral|Neither good nor bad",
        *("Good|Above average", "Very good", "Excellent"),
    ),
    _ladder(
        "too little to too much",
        *("Far too little|Much too light|Much too easy|Much too slow",),
        *("Too little|Too light|Too easy|Too slow", "About right|Just right"),
        *("Too much|Too heavy|Too hard|Too difficult|Too fast",),
        *("Far too much|Much too heavy|Much too hard|Much too difficult|Much too fast",),
    ).directed("middle"),
    _ladder("accordo", "Decisamente no", "Più no che sì", "Più sì che no", "Decisamente sì"),
    _ladder(
        "accordo",
        "Completamente in disaccordo|Fortemente in disaccordo|Per niente d'accordo",
        "In disaccordo|Poco d'accordo",
        "Né d'accordo né in disaccordo|Neutrale|Indifferente",
        "D'accordo|Abbastanza d'accordo",
        "Completamente d'accordo|Fortemente d'accordo|Molto d'accordo",
    ),
    _ladder(
        "同意程度",
        "非常不同意|完全不同意|很不同意|极不同意|極不同意",
        "不同意",
        "比较不同意|比較不同意|不太同意|有点不同意|有點不同意",
        "一般|中立|不确定|不確定|普通",
        "比较同意|比較同意|基本同意|有点同意|有點同意",
        "同意",
        "非常同意|完全同意|很同意",
    ),
    _ladder(
        "满意程度",
        "非常不满意|非常不滿意|很不满意|很不滿意",
        "不满意|不滿意",
        "比较不满意|比較不滿意|不太满意|不太滿意",
        "一般|中立|不确定|不確定|普通",
        "比较满意|比較滿意|较满意|較滿意|基本满意|基本滿意",
        "满意|滿意",
        "非常满意|非常滿意|很满意|很滿意",
    ),
    _ladder(
        "符合程度",
        *("非常不符合|完全不符合|很不符合", "不符合", "比较不符合|比較不符合|不太符合"),
        "一般|中立|不确定|不確定|普通",
        *("比较符合|比較符合|基本符合", "符合", "非常符合|完全符合|很符合"),
    ),
    _ladder("yes or no", "No|否|False", "Yes|Sì|是|True", evaluative=False),
    _ladder(
        "frequency",
        *("Never|Almost never", "Rarely|Seldom", "Sometimes"),
        *("Often|Usually|Most of the time", "Always|Almost always"),
        evaluative=False,
    ),
)

_NO_ANSWER = (
    "|-|--|–|—|N/A|NA|N.A.|NaN|NULL|Not applicable|Does not apply|No basis for evaluation"
    "|No opinion|No answer|No response|Not answered|Don't know|I don't know|Do not know"
    "|Prefer not to say|Prefer not to answer|Non so|Non risponde|Non applicabile|Non previsto"
    "|不适用|不適用|未评价|未評價|不知道|(跳过)|(跳過)|(空)|-1|-2|-3|-9|-99|-999"
)
NO_ANSWER = frozenset(spelling(label) for label in _NO_ANSWER.split("|"))


def means_no_answer(text: str, further: Iterable[str] = ()) -> bool:
    """Whether a cell that is not on its scale says that no answer was given."""
    key = spelling(text)
    return (
        key in NO_ANSWER
        or number_and_label(text)[1] in NO_ANSWER - {""}
        or key.endswith("(n/a)")
        or key in map(spelling, further)
    )
