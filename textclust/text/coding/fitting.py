"""Making a coder from whatever the user has: nothing, a codebook, a preset, coded texts."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from textclust.algorithms.distances import sample
from textclust.progress import announce
from textclust.text.coding.codebook import Code, key_of
from textclust.text.coding.coder import Coder
from textclust.text.coding.described import described
from textclust.text.coding.discovered import discovered
from textclust.text.coding.empty import says_nothing
from textclust.text.coding.features import Features, Space
from textclust.text.coding.learning import cross_validated, learned, theme_axes
from textclust.text.coding.merging import best_columns, check_merges
from textclust.text.coding.naming import keywords_of, name_themes
from textclust.text.coding.preset import Preset
from textclust.text.coding.scorer import Scorer
from textclust.text.models import MULTILINGUAL
from textclust.text.vectors import model_for

FITTED = 3000
"""A coder is made on a sample of so many texts, and learns from at most so many examples."""
FEWEST_LEFT = 15
"""Fewer different texts than this, outside a preset's topics, get no themes of their own."""
FEWEST_CHECKED = 10
FEWEST_STRUCK = 3
"""A theme that the user took off fewer texts was only wrong for those."""
HEAP = 0.1
"""A found theme is dropped if its best name has less merit."""

Example = tuple[str, Collection[str]]
"""A text, and the names of the codes that a person gave it."""


@dataclass(frozen=True)
class Fitted:
    coder: Coder
    found: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The keywords of each theme that was discovered."""
    checks: tuple[np.ndarray, np.ndarray] | None = None
    """For each example and code: whether a coder that had not seen it gave it, and the person."""


def fit(
    texts: Sequence[str],
    *,
    codes: Sequence[Code] = (),
    examples: Sequence[Example] = (),
    preset: str | None = None,
    start: Coder | None = None,
    offered: Collection[str] = (),
    merge: Mapping[str, str] | None = None,
    model: str | None = None,
    k: int | None = None,
    seed: int = 0,
) -> Fitted:
    """A coder for texts like these, of which some must say something. Their order has no effect.

    Args:
        codes: The user's codebook. With none, and no preset, start or examples, themes are found.
        examples: Coded texts. A name that is not yet a code becomes one.
        start: An earlier coder to go on from. Without examples it is returned as it is.
        offered: The themes that an earlier run had given the examples, if they are its corrections.
        merge: The theme that each of these joins. The examples have the merged names.
    """
    merge = merge or {}
    if start and not examples:
        check_merges(merge, start.names)
        return Fitted(start.merged(merge))
    pool = sorted(text for text in texts if not says_nothing(text))
    pool = [pool[at] for at in sample(len(pool), FITTED, seed)]
    examples = sorted(examples, key=lambda example: (example[0], sorted(example[1])))
    examples = [examples[at] for at in sample(len(examples), FITTED, seed)]
    topics = Preset.named(preset) if preset else None
    wording = [f"{code.name} {code.definition}" for code in codes]
    model = model or (MULTILINGUAL if topics else _model_for(pool, wording))
    space = start.space if start else Space.of(pool, model, topics.sentences if topics else ())
    features = space.features(pool)

    found: dict[str, Sequence[str]] = {}
    if topics:
        start = Coder(space, topics.codes, topics.scorer(space), tone=topics.tone(space))
    elif codes:
        start = Coder(space, codes, described(codes, features, space))
    elif not start and (offered or not examples):
        scorer, found = _themes(features, space, k, seed)
        start = Coder(space, [Code(name) for name in found], scorer)
        if examples:
            start = _still_wanted(start.merged(merge).unmerged(), examples, offered)
    checks = None
    if examples:
        start = start.merged(merge).unmerged() if start else None
        start, checks = _taught(start, space, pool, examples, seed)
    assert start is not None
    left = start.scorer.assigned(features).sum(axis=1) == 0
    if topics and len({*np.array(pool, object)[left]}) >= FEWEST_LEFT:
        count = k or max(round(left.sum() ** 0.5 / 2), 2)
        spare, found = _themes(features.among(left), space, min(count, k or 10), seed, start.names)
        start = replace(start, codes=[*start.codes, *map(Code, found)], spare=spare)
    check_merges({} if examples else merge, start.names)
    if checks:
        best = best_columns(checks[0], start.names[: checks[0].shape[1]])
        checks = np.take_along_axis(checks[0], best, 1), np.take_along_axis(checks[1], best, 1)
    start = start.merged(merge)
    return Fitted(start, {name: found[name] for name in found if name in start.names}, checks)


def _model_for(texts: Sequence[str], wording: Sequence[str]) -> str:
    return MULTILINGUAL if wording and model_for(wording) == MULTILINGUAL else model_for(texts)


def _themes(
    texts: Features, space: Space, k: int | None, seed: int, taken: Sequence[str] = ()
) -> tuple[Scorer, dict[str, Sequence[str]]]:
    """Return discovered themes, the largest first, with their names and keywords.

    One text is no theme, and neither is a heap that no name fits, unless `k` asks for it.
    """
    scorer = discovered(texts, k, seed)
    sizes = scorer.assigned(texts).sum(axis=0)
    scorer = scorer.taken(np.argsort(-sizes, kind="stable")[: max((sizes > 1).sum(), 1)].tolist())
    likeness = texts.clauses @ scorer.weights.clause
    members = (likeness == likeness.max(axis=1, keepdims=True)) & scorer.assigned(texts)[
        texts.owners
    ]
    topics = name_themes(texts, members, space, taken)
    kept = [at for at, topic in enumerate(topics) if k or topic.merit >= HEAP]
    kept = kept or list(range(len(topics)))
    ranked = np.argsort(-likeness, axis=0, kind="stable").T
    keywords = keywords_of(
        [texts.wording[ranked[at][members[ranked[at], at]]].tolist() for at in kept]
    )
    return scorer.taken(kept), dict(zip((topics[at].name for at in kept), keywords, strict=True))


def _still_wanted(
    coder: Coder, examples: Sequence[Example], offered: Collection[str]
) -> Coder | None:
    """Without the themes that the user struck out everywhere; none if others were corrected."""
    names = [key_of(name) for name in coder.names]
    shown, used = (
        Counter(map(key_of, offered)),
        {key_of(n) for _, labels in examples for n in labels},
    )
    kept = [at for at, name in enumerate(names) if name in used or shown[name] < FEWEST_STRUCK]
    if not kept or 2 * len(shown.keys() & names) < len(shown):
        return None
    return replace(coder, codes=[coder.codes[at] for at in kept], scorer=coder.scorer.taken(kept))


def _taught(
    start: Coder | None, space: Space, pool: Sequence[str], examples: Sequence[Example], seed: int
) -> tuple[Coder, tuple[np.ndarray, np.ndarray] | None]:
    announce("Learning from your coded texts")
    others = (Counter(pool) - Counter(text for text, _ in examples)).elements()
    texts = space.features([*(text for text, _ in examples), *others])
    codes = list(start.codes[: len(start.scorer.cuts)]) if start else []
    priors = [start.scorer.weights.standardised(texts)] if start else []
    labels = {key_of(name): name for _, names in examples for name in sorted(names)}
    if new := [Code(labels[key]) for key in sorted({*labels} - {key_of(c.name) for c in codes})]:
        priors.append(described(new, texts, space).weights)
    codes, prior = [*codes, *new], priors[0].beside(priors[1]) if priors[1:] else priors[0]
    label_keys = [set(map(key_of, names)) for _, names in examples]
    truth = np.array([[key_of(code.name) in keys for code in codes] for keys in label_keys])
    coded, axes = np.arange(len(examples)), theme_axes(texts, seed)
    coder = Coder(
        space, codes, learned(prior, axes, texts, coded, truth), tone=start.tone if start else None
    )
    if len(examples) < FEWEST_CHECKED:
        return coder, None
    held = np.array([[code.holds(text) for code in codes] for text, _ in examples])
    return coder, (cross_validated(prior, axes, texts, coded, truth, seed) | held, truth)
