"""The methods paragraph."""

from textclust.analyses.comments.options import CommentsOptions
from textclust.analyses.comments.outcome import Outcome


def methods(outcome: Outcome, options: CommentsOptions) -> list[str]:
    fitted, examples = outcome.fitted, int(outcome.answers["is_example"].sum())
    steps = {
        "The answers were coded by a coder that an earlier run had saved.": options.coder
        is not None,
        "Each answer was compared with the codebook's descriptions, and one that holds a theme's"
        " keyword was always given that theme.": options.codebook is not None,
        "Topics and tones were learnt from made-up example sentences.": options.preset,
        "Themes were found by grouping clauses with DB-Kmeans.": fitted.found,
        f"The coder learnt from {examples:,} answers coded by the user, by kernel ridge regression,"
        " and each code was cut where its expected kappa peaks. Those answers kept the user's"
        " codes.": examples,
    }
    return [
        fitted.coder.space.method,
        *(sentence for sentence, holds in steps.items() if holds),
        "Intervals are Wilson's (1927).",
    ]
