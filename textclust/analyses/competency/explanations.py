"""What a reader must know about how the levels came about."""

import numpy as np

from textclust.analyses.competency import paper
from textclust.analyses.competency.fits import FOLDS, Fit
from textclust.wording import counted, listed, quoted

SMALL_COHORT = 30


def cautions(fit: Fit) -> list[str]:
    """Return the summary's sentence on whose standard the levels follow."""
    if fit.unchanged:
        return ["The levels follow the network that you gave, not the other teachers here."]
    if fit.ratings is not None:
        return [
            "The levels follow the raters' standard. Each rated teacher was judged by a network "
            "fitted without their own rating, so the scores are cross-validated."
        ]
    return [
        "These levels are relative: the network was fitted to this cohort, so some come out lowest "
        "however well they teach. For a fixed standard use raters' levels or a saved network."
    ]


def notes(fit: Fit) -> list[str]:
    """Return the notes on the saved network and on the limits of this fit."""
    found = [
        "The network is saved beside this report as network.bif and network.dne. Give either to "
        "--network to judge later lessons by the same standard."
    ]
    coded = {name for name, counts in fit.counts.items() if counts.any()}
    if never := [name for name in fit.network.leaves() if name not in coded]:
        found.append(f"Never coded, and so without effect on the levels: {quoted(never)}.")
    if not fit.unchanged and fit.seen.sum() < SMALL_COHORT:
        found.append(
            f"A network fitted to {counted(int(fit.seen.sum()), 'teacher')} is rough. Its "
            "probabilities allow for that only in part, and may still be too sure."
        )
    if fit.ratings is not None and not (rated := fit.ratings.any(axis=0)).all():
        levels = quoted(
            (s for s, has in zip(fit.scale.states, np.ravel(rated), strict=True) if not has),
            last="or",
        )
        found.append(f"Nobody was rated {levels}, so the network cannot recognise that level.")
    if fit.network is paper.NETWORK:
        found.append(
            "The experts' tables are the published ones only in part. The table 'Network' gives "
            "the source of each row."
        )
    return found


def methods(fit: Fit) -> list[str]:
    """Return the sentences of the methods paragraph."""
    teachers = counted(int(fit.seen.sum()), "teacher")
    network = f"A Bayesian network of {len(fit.network)} nodes ({listed(fit.network, 12)})"
    if fit.unchanged:
        how = f"was applied, with its tables as given, to the coded lessons of {teachers}"
    elif fit.method == "ranking":
        how = (
            f"was completed from the coded lessons of {teachers}: for each hidden node they were "
            "ranked by their summed positive shares and cut in the proportions that the expert "
            "tables imply, and the missing tables are the mean shares within each state"
        )
    else:
        how = (
            f"was fitted to the coded lessons of {teachers} by expectation-maximisation, starting "
            "from a ranking and with the expert tables as priors"
        )
    sentences = [
        f"{network} {how}.",
        "Repeated findings of a skill were modelled as Dirichlet-multinomial, to allow for "
        "teachers differing within a level, and posteriors were computed exactly.",
    ]
    if fit.ratings is not None:
        rated = int(fit.ratings.sum())
        sentences.append(
            f"Raters' levels for {counted(rated, 'teacher')} guided the fit; those teachers' "
            f"results come from {min(FOLDS, rated)}-fold cross-validation."
        )
    return sentences
