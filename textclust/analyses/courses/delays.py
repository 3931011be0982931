"""How many semesters after the study plan each exam was passed."""

import pandas as pd

from textclust.errors import InputError
from textclust.readers.catalogue import Catalogue
from textclust.readers.offerings import KEY
from textclust.readers.tables import TableReader
from textclust.wording import quoted


def with_delays(
    exams: pd.DataFrame, catalogue: Catalogue | None, reader: TableReader
) -> pd.DataFrame:
    """Add delays: the student's semester at the pass, less the course's in the plan."""
    timed = exams[exams["career"].notna()]
    if timed.empty:
        return exams
    if catalogue is None or catalogue.rows["semester"].isna().all():
        reader.log.note("Exams", "Delays need a catalogue with each course's semester.")
        return exams
    if catalogue.doubts:
        raise InputError(*catalogue.doubts)
    plan = catalogue.rows.dropna(subset="semester")
    planned = pd.Series(float("nan"), timed.index)
    for keys in (["course"], ["course", "programme"], KEY, [*KEY, "programme"]):
        semesters = plan.groupby(keys)["semester"]
        agreed = semesters.min()[semesters.nunique() == 1].reset_index()
        found = timed[keys].merge(agreed.astype(timed[keys].dtypes), how="left")["semester"]
        planned = planned.fillna(found.set_axis(timed.index))
    unsettled = timed.loc[planned.isna() & timed["course"].isin(plan["course"]), "course"]
    if len(unsettled):
        raise InputError(
            f"The catalogue gives more than one semester for {quoted(sorted(set(unsettled)))}, and"
            " the exams do not show which holds. Give them a column 'programme' as in the"
            " catalogue, or keep one semester for each course.",
            option="catalogue",
        )
    return exams.assign(delay=exams["delay"].fillna((timed["career"] - planned).clip(lower=0)))
