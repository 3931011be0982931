"""How far the coding of passages agrees with people's."""

from dataclasses import replace

import numpy as np

from textclust.analyses.comments import agreement
from textclust.analyses.comments.outcome import Outcome
from textclust.analyses.interviews.coding import Coding
from textclust.analyses.interviews.guidance import Guidance, as_for_comments
from textclust.analyses.interviews.options import ThemeOptions
from textclust.result import Named, Result


def with_agreement(
    result: Result, coding: Coding, names: list[str], guidance: Guidance, options: ThemeOptions
) -> Result:
    """Scored as open answers are. An interview has every theme that one of its passages has."""
    units = guidance.units
    if units is None or not (guidance.labels.codes or guidance.examples.codes):
        return result
    assigned = coding.codings.assigned
    codings = coding.codings[np.array([rows[0] for rows in units.passages])]
    codings = replace(
        codings, assigned=np.array([assigned[rows].any(axis=0) for rows in units.passages])
    )
    is_example = [coding.is_example[rows].any() for rows in units.passages]
    answers = units.survey.answers.assign(is_example=is_example)
    outcome = Outcome(units.survey, answers, codings, coding.fitted, names)
    scored = agreement.with_agreement(result, outcome, guidance.labels, as_for_comments(options))
    if guidance.keyword_labels is None:
        return scored
    return replace(scored, scores=Named((scored.scores.entries | result.scores.entries).values()))
