"""A survey's open answers to themes, and how far those agree with people's codes."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from textclust.analyses.comments import agreement, crossings, sections
from textclust.analyses.comments.guidance import Coded, read_codebook, read_coded, read_coder
from textclust.analyses.comments.methods import methods
from textclust.analyses.comments.options import CommentsOptions
from textclust.analyses.comments.outcome import Outcome
from textclust.analyses.comments.survey import Survey, read_survey
from textclust.analyses.masked import with_masked
from textclust.errors import InputError
from textclust.findings.grouping import Grouping, Known
from textclust.findings.renaming import renaming
from textclust.progress import announce, track
from textclust.readers.tables import TableReader
from textclust.result import PRIVATE, About, Attachment, Result, Table
from textclust.scoring import intervals
from textclust.text.coding.codebook import Code, key_of
from textclust.text.coding.coder import Coder
from textclust.text.coding.empty import says_nothing
from textclust.text.coding.fitting import Example, fit
from textclust.text.coding.storage import dumps
from textclust.text.encoder import encoder
from textclust.text.masking import Masker, names_and_ids
from textclust.wording import flag, listed

MANY_ANSWERS = 20_000
"""The report on more needs the memory that the language model holds."""


@dataclass(frozen=True)
class Inputs:
    survey: Survey
    codes: list[Code]
    start: Coder | None
    examples: Coded
    labels: Coded


def read(options: CommentsOptions, reader: TableReader) -> Inputs:
    sources = [
        name for name in ("codebook", "preset", "coder") if getattr(options, name) is not None
    ]
    if sources[1:]:
        message = f"{listed(map(flag, sources))} each say what the themes are. Give one of them."
        raise InputError(message, option=sources[1])
    survey = read_survey(options, reader)
    if all(map(says_nothing, survey.answers["text"])):
        raise InputError(
            "No answer says anything: all are blank or like 'No comment'.", option="text"
        )
    codes, start = read_codebook(options, reader), read_coder(options, reader)
    themes = [code.name for code in (start.codes if start else codes)]
    examples, labels = (
        read_coded(options, option, survey, reader, themes) for option in ("examples", "labels")
    )
    return Inputs(survey, codes, start, examples, labels)


def analyse(inputs: Inputs, options: CommentsOptions, known: Known) -> Result:
    survey, masker = inputs.survey, _masker(inputs, options)
    texts = [masker.mask(text) for text in track(survey.answers["text"].tolist(), "Masking names")]
    taught = inputs.examples.answers(survey)
    example_codes = [*inputs.examples.codes.values()]
    examples: dict[int, Example] = {
        answer: (texts[answer], example_codes[unit])
        for answer, unit in taught.itertuples(index=False)
    }
    fitted = fit(
        texts,
        codes=inputs.codes,
        examples=[*examples.values()],
        preset=options.preset,
        start=inputs.start,
        offered=inputs.examples.offered,
        merge=options.merge,
        model=options.model,
        k=options.k,
        seed=options.seed,
    )
    codings = fitted.coder.code(texts)
    if len(texts) > MANY_ANSWERS:
        encoder.cache_clear()
    announce("Counting the themes")
    keys = [key_of(name) for name in fitted.coder.names]
    # The user has the last word on their examples, and on answers in the very same words.
    coded = dict(examples.values())
    alike = {answer: (text, coded[text]) for answer, text in enumerate(texts) if text in coded}
    for answer, (text, names) in (alike | examples).items():
        has_code = np.isin(keys, [key_of(name) for name in names])
        has_code |= [code.holds(text) for code in fitted.coder.codes]
        codings.assigned[answer] = codings.probabilities[answer] = has_code
    answers = survey.answers.assign(
        id=survey.ids.to_numpy()[survey.answers["respondent"]],
        text=pd.array(texts, "str"),
        is_empty=np.array([says_nothing(text) for text in texts]) & ~codings.assigned.any(axis=1),
        is_example=survey.answers.index.isin(list(examples)),
    )
    outcome = Outcome(survey, answers, codings, fitted, fitted.coder.names)
    named = renaming(_grouping(outcome), options)
    outcome = outcome.renamed(named.names)

    result = sections.report(outcome, options)
    result = agreement.with_agreement(result, outcome, inputs.labels, options)
    result = crossings.with_crossings(result, outcome, known.profiles, options)
    files: dict[str, Attachment | Table] = {
        "coder.json": Attachment(dumps(fitted.coder.renamed(outcome.names)), About.NOBODY),
        f"{PRIVATE}coded.xlsx": sections.coded_rows(outcome),
    }
    provenance = {"named": named.marks} if named.marks else {}
    result = with_masked(replace(result, attachments=files, provenance=provenance), masker)
    result = result.extended(summary=named.changes, last=True)
    return result.extended(methods=methods(outcome, options), references=[intervals.REFERENCE])


def _masker(inputs: Inputs, options: CommentsOptions) -> Masker:
    """The user's own keywords stay, or they could not be found."""
    announce("Looking for names")
    names, ids = names_and_ids(inputs.survey.names)
    codes = inputs.start.codes if inputs.start else inputs.codes
    return Masker(
        inputs.survey.answers["text"],
        dict.fromkeys(names, ""),
        dict.fromkeys(ids, "[id]"),
        keep={*options.keep_names, *(word for code in codes for word in code.keywords)},
    )


def _grouping(outcome: Outcome) -> Grouping:
    """The answers by their likeliest theme, with the themes numbered as in the report."""
    ranks = np.append(np.argsort(outcome.order), -1)
    names = [outcome.names[at] for at in outcome.order]
    return Grouping(outcome.answers["id"].tolist(), ranks[outcome.main], names, None)
