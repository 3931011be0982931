"""The pieces that the reasons for flags are made of."""

from collections.abc import Sequence

from textclust.analyses.courses import evidence
from textclust.analyses.courses.figures import Measure
from textclust.wording import listed

LONGEST_LIST = 70


def subject(paragraph: str, measure: Measure) -> str:
    """Return what a figure is of. A name may be a whole sentence, so it is quoted."""
    return "the pass rate" if measure.of_exams else f"the rating for “{paragraph}”"


def basis(share: float, weight: float, responses: float, measure: Measure) -> str:
    ends = sorted(evidence.wilson(share, weight), key=measure.value)
    low, high = (measure.text(end, sign="") for end in ends)
    return f"({responses:,.0f} {measure.unit}s; 95% interval {low}–{high})"


def also(paragraphs: Sequence[str], what: str) -> str:
    """Return a sentence on the other ratings that are `low`, or that moved as `what` says."""
    if not paragraphs:
        return ""
    one = len(paragraphs) == 1
    verb = f"{'is' if one else 'are'} low" if what == "low" else what
    names = listed(f"“{name}”" for name in paragraphs)
    if one or len(names) <= LONGEST_LIST:
        return f"The rating{'' if one else 's'} for {names} {verb} too."
    return f"The ratings for {len(paragraphs)} other parts of the questionnaire {verb} too."
