"""The themes with their shares and quotations, the sheet to check, and the coded rows."""

import numpy as np
import pandas as pd

from textclust.analyses.comments.options import CommentsOptions
from textclust.analyses.comments.outcome import Outcome
from textclust.findings.columns import widened
from textclust.result import About, Chart, Column, Named, Result, Table, alike, verbatim
from textclust.scoring.intervals import wilson
from textclust.text.coding.quoting import quotable
from textclust.text.coding.tones import TONES
from textclust.wording import counted, listed, quoted

QUOTATIONS = 5
IN_FRONT = 10
MOST_CHARTS = 6
TO_CHECK = 50
SHARE = [*alike({"percent": "Percent", "low": "95% from", "high": "95% to"}, "percent")]
_COLUMNS: list[Column | str] = [
    *("id", "question", "theme", "respondents", "quotation", "probability", "tone"),
    *("label", "checked", "suggested"),
    Column("clause", "Clause that shows it"),
    Column("text", "Answer"),
    *SHARE,
    *alike(TONES, "integer"),
]


def shares(count: pd.Series, among: pd.Series) -> dict[str, pd.Series]:
    low, high = wilson(count / among, among)
    return {"percent": 100 * count / among, "low": 100 * low, "high": 100 * high}


def report(outcome: Outcome, options: CommentsOptions) -> Result:
    themes, quotations, questions = _themes(outcome), _quotations(outcome), _questions(outcome)
    first = quotations.drop_duplicates(["question", "theme"])[["question", "theme", "quotation"]]
    themes = themes.merge(first, how="left")
    leading = themes[themes["respondents"] > 0].groupby("question", sort=False)
    leading = leading.head(max(IN_FRONT // len(questions), 2))[: 2 * IN_FRONT]
    shown = ["question"] * (len(questions) > 1) + ["theme", "percent", "quotation"]
    codings = outcome.rows.reindex(
        columns=["id", "question", "theme", "probability", "tone", "clause"]
    )
    basis = "Of those who said something under the question. An answer can have several themes."
    tables = [
        _table("main_themes", "Main themes", leading[shown], basis, front=True),
        _table(
            "themes",
            "Themes by question",
            themes,
            f"{basis} The interval allows for who happened to answer, not for errors of coding.",
        ),
        _table("quotations", "Quotations", quotations, "The clearest clauses of each theme."),
        Table(
            "questions",
            "Questions",
            questions,
            "Respondents by what they did with each open question.",
            columns=[*questions],
            about=About.MEMBERS,
        ),
        _to_check(outcome, options.seed),
        _table(
            "codings",
            "Codings",
            codings if "tone" in outcome.rows else codings.drop(columns="tone"),
            "A row per answer and theme. Probabilities are rough until you give examples.",
        ),
    ]
    return Result(
        options.analysis,
        options.title,
        _members(outcome),
        _groups(outcome),
        summary=(*_summary(outcome, themes, questions),),
        tables=Named(tables),
        charts=(*_charts(themes),),
        member_noun="answers",
        group_noun="themes",
        groups_about=About.MEMBERS,
    )


def _table(name: str, title: str, frame: pd.DataFrame, note: str, front: bool = False) -> Table:
    """All of these follow from the list of codings, which shows single answers by design."""
    frame = frame.reset_index(drop=True)
    return Table(name, title, frame, note, columns=_COLUMNS, about=About.MEMBERS, front=front)


def _questions(outcome: Outcome) -> pd.DataFrame:
    answers = outcome.answers
    kinds = {
        "answered": ~answers["is_empty"],
        "with_a_theme": outcome.main >= 0,
        "with_no_theme": (outcome.main < 0) & ~answers["is_empty"],
        "no_comment": answers["is_empty"],
    }
    frame = pd.DataFrame(kinds).groupby(answers["question"]).sum()
    frame = frame.reindex([*dict.fromkeys(outcome.survey.questions.values())], fill_value=0)
    frame["blank"] = len(outcome.survey.ids) - frame["answered"] - frame["no_comment"]
    return frame.reset_index(names="question")


def _themes(outcome: Outcome) -> pd.DataFrame:
    """A user's theme is listed even where nobody raised it."""
    parts, codings = [], outcome.codings
    is_found = np.isin(outcome.fitted.coder.names, list(outcome.fitted.found))
    for question in dict.fromkeys(outcome.survey.questions.values()):
        rows = ((outcome.answers["question"] == question) & ~outcome.answers["is_empty"]).to_numpy()
        assigned = codings.assigned[rows]
        count = pd.Series(assigned.sum(axis=0))
        frame = pd.DataFrame({"question": question, "theme": outcome.names, "respondents": count})
        frame = frame.assign(**shares(count, 0 * count + len(assigned)))
        for at, tone in enumerate(TONES if outcome.fitted.coder.tone else ()):
            frame[tone] = (assigned & (codings.tones[rows] == at)).sum(axis=0)
        frame = frame[(count > 0) | ~is_found]
        parts.append(frame.sort_values("respondents", ascending=False, kind="stable"))
    return pd.concat(parts, ignore_index=True)


def _quotations(outcome: Outcome) -> pd.DataFrame:
    rows = quotable(outcome.rows).drop_duplicates(["question", "theme", "clause"])
    rows = rows.groupby(["question", "theme"]).head(QUOTATIONS)
    ranks = {outcome.names[code]: rank for rank, code in enumerate(outcome.order)}
    rows = rows.sort_values("theme", key=lambda names: names.map(ranks), kind="stable")
    columns = [name for name in ("theme", "question", "clause", "tone", "id") if name in rows]
    return rows[columns].rename(columns={"clause": "quotation"})


def _to_check(outcome: Outcome, seed: int) -> Table:
    """Doubtful answers teach the most. Others at random between them find what is wrongly sure."""
    answers = outcome.answers.assign(label=outcome.labels)
    chances = outcome.codings.probabilities
    doubt = (chances * (1 - chances)).max(axis=1)
    done = answers[answers["is_example"]]
    rest = answers.assign(doubt=doubt, main=outcome.main)
    rest = rest[~rest["is_empty"] & ~rest["text"].isin(done["text"])].drop_duplicates("text")
    rest = rest.sort_values("text").sample(frac=1, random_state=seed)
    by_doubt = rest.sort_values("doubt", ascending=False, kind="stable")
    # Each theme has its turn, so that the rare ones get examples too.
    by_doubt = by_doubt.iloc[np.argsort(by_doubt.groupby("main").cumcount(), kind="stable")]
    turns = np.column_stack([by_doubt.index, rest.index]).ravel()
    chosen = pd.concat([rest.loc[pd.unique(turns)[:TO_CHECK]], done])
    frame = chosen[["id", "question", "text", "label"]].assign(
        checked=np.where(chosen["is_example"], "x", ""), suggested=chosen["label"]
    )
    note = (
        "Correct Label: join themes with ; and leave it empty for none. A new name makes a new"
        " theme. Where it is right, put an x under Checked. Save a copy, and run again with that as"
        " --examples."
    )
    return _table("to_check", "To check", frame, note)


def _members(outcome: Outcome) -> pd.DataFrame:
    answers, main = outcome.answers, pd.Series(outcome.main)
    numbers = dict(zip(outcome.order, range(1, len(outcome.order) + 1), strict=True))
    chances = outcome.codings.probabilities[np.arange(len(main)), main].astype(float).round(3)
    reasons = pd.Series(np.where(answers["is_empty"], "no comment", "fits no theme"), dtype="str")
    return pd.DataFrame(
        {
            "id": answers["id"],
            "question": answers["question"],
            "text": answers["text"],
            "themes": outcome.labels,
            "group": main.map(numbers).astype("Int64"),
            "name": main.map(dict(enumerate(outcome.names))).astype("str"),
            "confidence": pd.Series(chances).where(main >= 0),
            "reason": reasons.where(main < 0),
        }
    )


def _groups(outcome: Outcome) -> pd.DataFrame:
    found, codes = outcome.fitted.found, outcome.fitted.coder.codes
    sizes = outcome.codings.assigned.sum(axis=0)[outcome.order]
    profiles = [c.definition or ", ".join(found.get(c.name, c.keywords)) for c in codes]
    return pd.DataFrame(
        {
            "group": range(1, len(codes) + 1),
            "name": [outcome.names[at] for at in outcome.order],
            "size": sizes,
            "share": 100 * sizes / (~outcome.answers["is_empty"]).sum(),
            "profile": [profiles[at] for at in outcome.order],
            "stability": np.nan,
        }
    )


def _summary(outcome: Outcome, themes: pd.DataFrame, questions: pd.DataFrame) -> list[str]:
    totals, fitted = questions.sum(numeric_only=True), outcome.fitted
    opening = (
        f"Of {counted(totals['answered'], 'answer')} to {counted(len(questions), 'open question')},"
        f" {totals['with_a_theme']:,} got one or more of {counted(len(outcome.names), 'theme')} and"
        f" {totals['with_no_theme']:,} got none."
    )
    if totals["no_comment"]:
        opening += f" Counted apart: {totals['no_comment']:,} like 'No comment'."
    sentences = [opening]
    answered = questions.set_index("question")["answered"].nlargest(3)
    shown = themes[(themes["respondents"] > 0) & themes["question"].isin(answered.index)]
    for question, rows in shown.groupby("question", sort=False):
        tops = [f"“{row.theme}” ({row.percent:.0f}%)" for row in rows[:3].itertuples()]
        size = counted(answered[question], "answer")
        sentences.append(f"Under {quoted([question])} ({size}), most often: {listed(tops)}.")
    if not fitted.checks:
        sentences.append(
            "This is a first coding by machine, and a person would often differ. To improve it and"
            " measure it, correct the sheet 'To check' and give it back as --examples."
        )
    return sentences


def _charts(themes: pd.DataFrame) -> list[Chart]:
    charts: list[Chart] = []
    for question, rows in [*themes[themes["respondents"] > 0].groupby("question", sort=False)]:
        rows = rows[:15].reset_index(drop=True)
        data = pd.DataFrame({"Theme": rows["theme"], "Percent": rows["percent"]})
        if "positive" in rows:
            each = rows["percent"] / rows["respondents"]
            data = data[["Theme"]].assign(
                Negative=rows["negative"] * each,
                Mixed=(rows["mixed"] + rows["neutral"]) * each,
                Positive=rows["positive"] * each,
            )
            data = data.rename(columns={"Mixed": "Mixed or neutral"})
        has_tone = "Positive" in data
        charts.append(
            Chart(
                "bar",
                question,
                data,
                x="Theme",
                y=(*data.columns[1:],),
                y_title="Percent of those who answered",
                horizontal=True,
                stacked=has_tone,
                negative=1 if has_tone else None,
                neutral="Mixed or neutral" if has_tone else None,
                front=len(charts) < 2,
                about=About.MEMBERS,
            )
        )
    return charts[:MOST_CHARTS]


def coded_rows(outcome: Outcome) -> Table:
    """The input as it was, with each question's themes, and a column of 0 and 1 for each theme."""
    rows, answers, more = outcome.survey.rows, outcome.answers, {}
    for header, question in outcome.survey.questions.items():
        responses = answers[answers["question"] == question]
        more[f"{header}: themes"] = outcome.labels[responses.index].set_axis(
            responses["respondent"]
        )
    marks = pd.DataFrame(outcome.codings.assigned, columns=outcome.names).groupby(
        answers["respondent"]
    )
    marks = marks.any().astype("Int64").iloc[:, outcome.order].add_prefix("Theme: ")
    frame = widened(rows, pd.concat([pd.DataFrame(more), marks], axis=1).reindex(rows.index))
    note = "Your own rows, unmasked. A theme's column has 1 if any of the row's answers got it."
    columns = alike(verbatim(frame))
    return Table("coded", "Coded rows", frame, note, columns=columns, about=About.MEMBERS)
