"""What the words around a word say of whether it names a person."""

import re
from functools import cached_property

from textclust.text.masking.words import frequency, tag_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SURE_TITLES = _words("mr mrs ms mx dr drs dott dott.ssa prof.ssa mme mlle herr frau sr sra sig")
_ACADEMIC_TITLES = _words(
    "prof profs professor professors proffesor proffessor professore professoressa profesora miss"
)
TITLES = _SURE_TITLES | _ACADEMIC_TITLES | _words("doctor sir madam madame")
_OFFICES = _words("dean coach principal teacher instructor tutor lecturer sister uncle aunt ta")
_INTRODUCING = _words(
    "called named thank thanks dear hi hello regards cheers sincerely colleague classmate friend "
    "pupil partner supervisor mentor son daughter wife husband ask asked told met"
)
_COMPANY = _words("with take took taking had get avoid love loved like than by and")
_DETERMINERS = _words("the a an my your our their his its this these those some any no every each")
_PLACING = _words("in at on into via use uses used using since until during last next")
_ACTS = _words(
    "is was has had does did doesn't didn't isn't wasn't will would can could should might who "
    "said told taught gave made helped explained asked marks grades lectures talks answers"
)
_GRAMMAR = ("DT", "IN", "CC", "TO", "MD", "PR", "WD", "WP", "WR", "EX", "RB", "CD", "UH")
ALSO_NAMES = _words("he so an will may can do long")
"""Among the commonest words."""
_NICKNAMED = re.compile(
    r"\b(?:nicknamed?(?: is| was)?|call(?:s|ed)? (?:him|her|me)|my name is) [\"'“‘]?$", re.I
)
_NEXT = re.compile(r" (?:(?:always|also|just|never|often|still|\w+ly) )?([\w'’]+)")
_BEFORE_A_SENTENCE = '.!?:;…\n"“([*•>–—-'


class Context:
    def __init__(self, text: str, start: int, end: int) -> None:
        self.word = text[start:end]
        self._before, self._after = text[max(start - 32, 0) : start], text[end : end + 32]
        *_, self._earlier, self._previous = "", "", *self._before.lower().split()

    @property
    def has_sure_title(self) -> bool:
        if self._previous.lstrip("(").removesuffix(".") not in _SURE_TITLES:
            return False
        # Ms He and Dr Will are people.
        is_short_name = self.word.lower() in ALSO_NAMES or frequency(self.word.lower()) < -8
        return not self.is_grammar or (self.word.istitle() and is_short_name)

    @cached_property
    def has_title(self) -> bool:
        """True in `Professor Brown`, but not in `a great professor. Brown` or `the prof marks`."""
        title = "prof" if self._previous == "prof." else self._previous
        if title not in TITLES and title not in _OFFICES:
            return self.has_sure_title
        is_described = tag_of(self._earlier) in ("DT", "JJ", "JJS", "PRP$")
        is_short_name = title == "prof" and self.word.istitle() and self.word.lower() in ALSO_NAMES
        return self.has_sure_title or not (is_described or (self.is_grammar and not is_short_name))

    @property
    def has_initial(self) -> bool:
        """Whether a capital and a stop come first, as in the French `M. Hess`."""
        return bool(re.search(r"(?<![\w.])[A-Z]\. ?$", self._before))

    @property
    def has_academic_title(self) -> bool:
        return self.has_title and self._previous.removesuffix(".") in _ACADEMIC_TITLES

    @property
    def is_nicknamed(self) -> bool:
        return bool(_NICKNAMED.search(self._before))

    @property
    def is_grammar(self) -> bool:
        return tag_of(self.word)[:2] in _GRAMMAR or self.word.lower() in ("is", "was", "has")

    @property
    def is_introduced(self) -> bool:
        return self._previous.removesuffix(",") in _INTRODUCING or self._earlier == "thank"

    @property
    def is_company(self) -> bool:
        return self._previous in _COMPANY

    @property
    def opens(self) -> bool:
        """At the start of a sentence, where a capital says nothing."""
        return self._before.rstrip(" '’”)")[-1:] in _BEFORE_A_SENTENCE

    @property
    def owns(self) -> bool:
        return self._after[:2] in ("'s", "’s")

    @cached_property
    def acts(self) -> bool:
        """Followed by a verb of which it is the subject."""
        found = _NEXT.match(self._after)
        following = found[1].lower().replace("’", "'") if found else ""
        return following in _ACTS or tag_of(following) in ("VBZ", "VBD")

    @property
    def is_personal(self) -> bool:
        return self.acts or self.owns or self.is_introduced

    @property
    def stands_alone(self) -> bool:
        """As a signature does."""
        return self.opens and not self._after.strip(" .)\n")

    @property
    def is_determined(self) -> bool:
        return self._previous in _DETERMINERS and not self.owns

    @property
    def is_numbered(self) -> bool:
        return self._after.lstrip(" ")[:1].isdigit()

    @property
    def is_thing(self) -> bool:
        """After `the` or `in`, or before a number, as the name of a person seldom is."""
        is_placed = self._previous in _PLACING and not self.owns
        return self.is_determined or is_placed or self.is_numbered

    @property
    def is_heading(self) -> bool:
        """Beside another capital, as in `Best Teacher Ever`."""
        before = re.search(r"\w \W?[A-Z]\w+ $", self._before)
        return bool(before or re.match(r" (?:(?:of|and|&) )?[A-Z][a-z]", self._after))

    def shows_a_person(self, is_often_a_name: bool) -> bool:
        """For a word with a capital that is somebody's name, and a word too."""
        if self.has_title or self.owns:
            return (
                self.has_sure_title or self.word.lower() in ("will", "may") or not self.is_grammar
            )
        if self.is_thing or not self.opens:
            return not self.is_thing
        if self.is_grammar and self.word.lower() not in ("will", "may"):
            return False
        is_addressed = is_often_a_name and self._after.startswith((",", "!", ":", " and "))
        return self.acts or self.stands_alone or is_addressed
