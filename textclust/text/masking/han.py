"""Finding names that nobody listed, in Chinese.

A name is a surname and one or two more characters. It is taken for one where that reading is
likelier than the words into which jieba's dictionary would cut the same characters.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from math import log

from textclust.text.masking.spans import Span
from textclust.text.masking.words import listed_names
from textclust.text.tokens import HAN

TITLES = (
    *(
        "老师",
        "老師",
        "教授",
        "副教授",
        "校长",
        "校長",
        "副校长",
        "园长",
        "院长",
        "局长",
        "处长",
        "主任",
    ),
    *(
        "书记",
        "博士",
        "先生",
        "女士",
        "小姐",
        "同学",
        "同學",
        "师兄",
        "师姐",
        "学长",
        "学姐",
        "教练",
    ),
    *("医生", "经理", "阿姨", "叔叔", "助教", "院士"),
)
DOUBLE_SURNAMES = ("欧阳", "歐陽", "司马", "司徒", "上官", "诸葛", "皇甫", "夏侯", "令狐", "慕容")
COMMON = 300
"""Uses, of the 60 million behind the dictionary, from which a word is more often no name."""
_SIMPLIFIED = str.maketrans(
    "陳張劉黃楊趙吳孫鄭謝許韓馮鄧蕭葉蘇呂盧鍾譚陸賈韋鄒閆賀顧龔錢湯羅馬蔣歐陽偉麗華國強軍傑婷紅靜東",
    "陈张刘黄杨赵吴孙郑谢许韩冯邓萧叶苏吕卢钟谭陆贾韦邹闫贺顾龚钱汤罗马蒋欧阳伟丽华国强军杰婷红静东",
)
_RUN = re.compile(f"[{HAN}]{{2,}}")
_TITLE = re.compile("|".join(TITLES))
_FAMILIAR = re.compile("[总姐哥叔导]")
_INTRODUCED = re.compile(
    f"(?:叫|叫做|名叫|我是|有请|感谢|谢谢|邀请|同桌|室友|同事|儿子|女儿|{_TITLE.pattern})$"
)
_NICKNAMED = re.compile(
    f'(?:外号|绰号|小名|昵称)(?:叫做|叫|是)[“"]?([{HAN}]{{2,3}}?)(?=[的，。”"、！？]|$)'
)
_NEVER_GIVEN = frozenset(
    "的了是不我你他她它这那们说在和与就都也很还又把被吗呢吧啊个些么等给让对要会有没去到"
)
_PREFIXES = "小老阿"
_BEFORE_ANYONE = "和向那从都应时通全双空公班"
"""Surnames that are more often words where they stand before a title."""
_ALSO_WORDS = "于方白马任常高金石江文"
NEVER = -40.0
USUAL_SURNAME = -5.5
NAME_RATE = -7.5
"""The log of the chance that a word is a name which the dictionary lacks."""
CUE = 4.0
"""What a title or an introduction adds to that."""


def han_names(text: str) -> Iterator[Span]:
    for match in _NICKNAMED.finditer(text):
        yield Span(*match.span(1), "name", (match[1],))
    for run in _RUN.finditer(text):
        plain, reached = run[0].translate(_SIMPLIFIED), 0
        for found in _openings().finditer(plain):
            if (at := found.start()) >= reached and (size := _name_at(plain, at)):
                reached = at + size
                name = run[0][at:reached]
                # A surname alone is no name: it goes with its title.
                title = _TITLE.match(plain, reached) if name == surname_of(name) else None
                reached = title.end() if title else reached
                yield Span(run.start() + at, run.start() + reached, "name", (name,))


def surname_of(name: str) -> str:
    return name[: 2 if name.startswith(DOUBLE_SURNAMES) else 1]


def stands_apart(text: str, start: int, end: int) -> bool:
    """Whether words end at both its edges. There is no 于老师 in 对于老师, nor 学文 in 学文件."""
    before, after = text[max(start - 3, 0) : start], text[end : end + 3]
    whole = text[start:end]
    apart = _likelihood(before) + max(_likelihood(whole), NAME_RATE - 5) + _likelihood(after)
    return apart >= _likelihood(before + whole + after) - 1e-9


def could_be_a_name(label: str) -> bool:
    """For a label of its own, where a surname and no word is enough."""
    label = label.translate(_SIMPLIFIED)
    given_name = label[len(surname := surname_of(label)) :]
    is_shaped = (
        _as_surname(surname) > NEVER and 0 < len(given_name) <= 2 and _as_given(given_name) > NEVER
    )
    return (
        is_shaped
        and not _counts().get(label)
        and not is_word(label[:2])
        and given_name not in TITLES
    )


def has_usual_surname(name: str) -> bool:
    return _as_surname(surname_of(name.translate(_SIMPLIFIED))) > USUAL_SURNAME


def is_word(characters: str) -> bool:
    return _counts().get(characters, 0) >= COMMON


def is_addressed(text: str, start: int, end: int) -> bool:
    """Before a title, or after a word that introduces a person."""
    return bool(_TITLE.match(text, end) or _INTRODUCED.search(text[max(start - 3, 0) : start]))


def _name_at(run: str, at: int) -> int:
    """The length of the name that starts here, or 0."""
    before = run[max(at - 3, 0) : at]
    if (before and _counts().get(before[-1] + run[at], 0) > 3 * COMMON) or run.startswith(
        "谢谢", at
    ):
        return 0
    window = run[max(at - 3, 0) : at + 7]
    best, most = 0, 0.0
    for size, chance in _readings(run, at):
        if chance > NEVER:
            rest = window[len(before) + size :]
            found = _likelihood(before) + chance + _likelihood(rest)
            if found > (most := most or _likelihood(window)):
                best, most = size, found
    return best


def _readings(run: str, at: int) -> Iterator[tuple[int, float]]:
    """The lengths that a name could have here, each with its log likelihood."""
    surname = surname_of(run[at : at + 2])
    family = _as_surname(surname)
    for end in range(at + 1, min(at + len(surname) + 2, len(run)) + 1):
        name = run[at:end]
        given_name, is_cued = name[len(surname) :], is_addressed(run, at, end)
        rate = NAME_RATE + CUE * is_cued
        if name == surname:
            if _TITLE.match(run, end) and family > NEVER and name not in _BEFORE_ANYONE:
                yield len(name), -3 if name in _ALSO_WORDS or family > USUAL_SURNAME else -8
            elif _FAMILIAR.match(run, end) and family > USUAL_SURNAME:
                yield len(name), family - 5
        elif not given_name or any(_TITLE.match(run, inner) for inner in range(at + 1, end)):
            continue
        elif _counts().get(name):
            if _is_listed_person(name, is_cued):
                yield len(name), _likelihood(name) + 0.1
        else:
            if surname not in _BEFORE_ANYONE:
                # The dictionary counts such a surname as a word, though it is only ever a name.
                is_only_a_name = family > USUAL_SURNAME or _tags().get(surname) == "nr"
                yield len(name), rate + family + _as_given(given_name) + 1 + 2 * is_only_a_name
            if len(name) == 2 and name[0] in _PREFIXES:
                yield (
                    2,
                    rate
                    - 2
                    + max(_as_surname(given_name), _as_given(given_name) - 2 * (name[0] == "老")),
                )
            elif len(name) == 2 and (is_cued or any(map(_is_typical, name))):
                yield 2, rate - 1 + _as_given(name)


def _is_listed_person(word: str, is_cued: bool) -> bool:
    """The dictionary tags 文明 and 高水平 as people too, so the characters must agree."""
    if not _tags().get(word, "").startswith("nr") or word[0] in _BEFORE_ANYONE:
        return False
    surname = surname_of(word)
    family, given_name = _as_surname(surname), word[len(surname) :]
    if len(word) == 2 and word[0] in _PREFIXES:
        is_given = word[0] != "老" and _as_given(given_name) > -6.5 and not is_word(word)
        return (
            _as_surname(given_name) > USUAL_SURNAME or is_given or (is_cued and not is_word(word))
        )
    if len(word) == 2 and word[0] == word[1]:
        return not is_word(word) and (is_cued or _is_typical(given_name))
    if len(given_name) == 2 and _counts().get(given_name, 0) > 30 * COMMON:
        return is_cued
    if family > USUAL_SURNAME:
        if len(given_name) == 1:
            return _counts()[word] < 2 * COMMON and (
                is_cued or _as_given(given_name) > _likelihood(given_name) + 1
            )
        return _as_given(given_name) > -17
    is_compound = is_word(word[:2]) or is_word(given_name) or len(word) == 2
    return (
        family + _as_given(given_name) > -22 and not is_word(word) and (is_cued or not is_compound)
    )


def _is_typical(character: str) -> bool:
    """Far commoner in given names than in text, like 婷."""
    return _as_given(character) > max(_likelihood(character) + 4, -8)


def _as_surname(characters: str) -> float:
    return USUAL_SURNAME + 0.1 if len(characters) == 2 else _characters()[0].get(characters, NEVER)


def _as_given(characters: str) -> float:
    apart = sum(_characters()[1].get(character, NEVER) for character in characters)
    is_known = characters in _given_names() or _tags().get(characters) == "nr"
    return apart + 3 * (
        len(characters) == 2 and is_known and _counts().get(characters, 0) < 10 * COMMON
    )


@lru_cache(1 << 16)
def _likelihood(characters: str) -> float:
    """The log likelihood of its best cut into words."""
    if not characters:
        return 0.0
    counts, best = _counts(), -1e9
    for size in range(1, len(characters) + 1):
        count = counts.get(characters[:size])
        if count or size == 1:
            best = max(best, log((count or 1) / 6e7) + _likelihood(characters[size:]))
        if count is None:
            break
    return best


@cache
def _characters() -> tuple[dict[str, float], dict[str, float]]:
    """The log share of each surname, and of each character in given names."""
    from textclust.text.chinese import SURNAMES

    listed = {*listed_names("zh", "surnames"), *SURNAMES, *"付覃"}
    names = [
        w
        for w, tag in _tags().items()
        if tag in ("nr", "nrfg", "nrt") and len(w) == 3 and w[0] in listed
    ]
    family = _shares(name[0] for name in names)
    # The dictionary's people are mostly of history and fiction, and many are no people.
    usual = "".join(name[1:] for name in names if name[0] in SURNAMES)
    first_names = _shares(usual + 10 * "".join(listed_names("zh", "names")))
    return (
        {
            one: max(share + 1, USUAL_SURNAME + 0.5) if one in SURNAMES else min(share - 1.5, -6)
            for one, share in family.items()
        },
        {one: share for one, share in first_names.items() if one not in _NEVER_GIVEN},
    )


def _shares(characters: Iterable[str]) -> dict[str, float]:
    counts = Counter(characters)
    total = counts.total()
    return {one: log(count / total) for one, count in counts.items() if count > 2}


@cache
def _given_names() -> frozenset[str]:
    return frozenset(listed_names("zh", "names"))


@cache
def _openings() -> re.Pattern[str]:
    surnames = "".join([*_characters()[0], *(name[0] for name in DOUBLE_SURNAMES)])
    typical = "".join(filter(_is_typical, _characters()[1]))
    return re.compile(
        f"[{surnames}{_PREFIXES}{typical}]|.(?=[{typical}]|.(?:{_TITLE.pattern}))|(?<=叫|子|儿)."
    )


@cache
def _counts() -> dict[str, int]:
    from textclust.text.chinese import dictionary

    return dictionary()[0]


@cache
def _tags() -> dict[str, str]:
    from textclust.text.chinese import dictionary

    return dictionary()[1]
