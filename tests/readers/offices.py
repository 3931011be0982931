"""One made-up institution's files, in every layout of `courses`."""

import numpy as np
import pandas as pd

LABELS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
QUESTIONS = ["The aims were made clear", "The feedback helped me", "I would recommend the course"]
COURSES = {"BIO101": "Cells", "BIO202": "Plant life", "CHE110": "Bonds", "LAW300": "Torts"}
TEACHERS = ["Ann Reed", "Bo Stone", "Cy Field", "Di Brook", "Ed Marsh", "Flo Glen"]
SAID = ["The notes for week {} came too late", "I liked how part {} of the lab was explained"]
KEY = ["course", "year"]


def forms():
    """A row per respondent. In LAW300, three students rate two teachers."""
    rng, rows = np.random.default_rng(0), []
    for at, (course, name) in enumerate(COURSES.items()):
        for year in (2022, 2023):
            size = 6 if course == "LAW300" else int(rng.integers(12, 30))
            enrolled = size + int(rng.integers(3, 20))
            for number in range(size):
                mood = rng.normal(2.4, 1)
                ticks = np.clip(np.round(mood + rng.normal(0, 0.7, 3)), 0, 4).astype(int)
                rows.append(
                    {"course": course, "course name": name, "year": f"{year}/{year - 1999}"}
                    | {"teacher": TEACHERS[at + number % 2 * (size == 6)], "enrolled": enrolled}
                    | dict(zip(QUESTIONS, np.take(LABELS, ticks), strict=True))
                    | {"comments": SAID[number % 2].format(len(rows)) if number % 3 else ""}
                )
    return pd.DataFrame(rows)


FORMS = forms()
BARE = FORMS[[*KEY, *QUESTIONS]].query("course != 'LAW300'")
NUMBERS = BARE.replace(dict(zip(LABELS, "12345", strict=True)))
LONG = BARE.assign(respondent=range(len(BARE))).melt(
    [*KEY, "respondent"], None, "question", "answer"
)
COUNTS = pd.crosstab([LONG[key] for key in (*KEY, "question")], LONG["answer"])[LABELS]
SIZES = BARE.groupby(KEY).size()
POSITIVE = COUNTS[LABELS[3:]].sum(axis=1) / COUNTS.sum(axis=1)
MEANS = (COUNTS @ np.arange(1, 6) / COUNTS.sum(axis=1)).round(2)
DAYS = BARE["year"].str[:4] + "-12-" + (BARE.index % 20 + 10).astype(str)
SCALE = {"answers": "1..5"}
PERCENT = (100 * POSITIVE).map("{:.1f}%".format)


def _with_sizes(table):
    return table.join(SIZES.rename("responses")).reset_index()


EVALUATIONS = {
    "forms": (FORMS, {}),
    "numbers": (NUMBERS, SCALE),
    "course by name": (FORMS.drop(columns=["course", "teacher"]), {}),
    "subject and number": (
        BARE.assign(course=BARE["course"].str[3:].replace("110", "101")).assign(
            subject=BARE["course"].str[:3]
        ),
        {},
    ),
    "bare years": (BARE.assign(year=BARE["year"].str[:4]), {}),
    "terms": (
        BARE.rename(columns={"year": "term"}).assign(term="Fall " + BARE["year"].str[:4]),
        {},
    ),
    "time stamps": (
        BARE.drop(columns="year").assign(
            timestamp=DAYS + " 10:" + (BARE.index % 49 + 10).astype(str)
        ),
        {},
    ),
    "dates": (BARE.drop(columns="year").assign(date=DAYS), {}),
    "students who sent two": (
        BARE.assign(student=[f"s{2000 + n // 2}" for n in range(len(BARE))]),
        {},
    ),
    "a row per answer": (LONG, {}),
    "short questions": (
        LONG.drop(columns="respondent").replace(
            dict(zip(QUESTIONS, ["Aims", "Help", "All told"], strict=True))
        ),
        {},
    ),
    "a count per answer": (COUNTS.stack().rename("count").reset_index(), {}),
    "counts": (COUNTS.reset_index(), {}),
    "numbered counts": (
        COUNTS.set_axis([f"n{n}" for n in range(1, 6)], axis=1).reset_index(),
        SCALE,
    ),
    "percentages": (_with_sizes((100 * COUNTS.div(COUNTS.sum(axis=1), axis=0)).round(1)), {}),
    "percent positive": (
        _with_sizes(PERCENT.unstack()).assign(enrolled=lambda t: t["responses"] + t.index + 4),
        {},
    ),
    "percent positive by question": (_with_sizes(PERCENT.to_frame("percent positive")), {}),
    "means": (_with_sizes(MEANS.unstack()), SCALE),
    "means by question": (_with_sizes(MEANS.to_frame("mean")), SCALE),
}


def attempts():
    """A row per attempt. Those who fail sit again."""
    rng, rows = np.random.default_rng(1), []
    for course in list(COURSES)[:3]:
        for year in (2022, 2023):
            for student in range(len(rows), len(rows) + int(rng.integers(10, 20))):
                who = {"student": f"S{70000 + student}", "course": course}
                who["cohort"] = year - int(rng.integers(0, 3))
                grades = [int(rng.integers(14, 31))]
                grades += [int(rng.integers(18, 26))] * (grades[0] < 18)
                for month, grade in zip((1, 6), grades, strict=False):
                    rows.append(who | {"date": f"{year + 1}-0{month}-20", "grade": grade})
    return pd.DataFrame(rows)


ATTEMPTS = attempts()
ONCE = (
    ATTEMPTS.drop_duplicates("student")
    .assign(year=lambda t: t.pop("date").str[:4].astype(int) - 1)
    .drop(columns="cohort")
)
LETTERS = ONCE.assign(
    grade=pd.cut(ONCE["grade"], [0, 17, 22, 26, 30], labels=[*"FCBA"]).astype(str)
)
PER_GRADE = pd.crosstab([LETTERS[key] for key in KEY], LETTERS["grade"])
SAT = PER_GRADE.sum(axis=1)
EXAMS = {
    "attempts": ATTEMPTS,
    "letters": LETTERS,
    "statuses": ONCE.assign(status=np.where(ONCE.index % 7, "Accepted", "Refused")),
    "resits": ONCE.assign(**{"resit mark": (ONCE["grade"] + 4).where(ONCE["grade"] < 18)}),
    "delays": ONCE.assign(delay=ONCE.index % 4),
    "a count per grade": PER_GRADE.stack().rename("count").reset_index(),
    "counts per grade": PER_GRADE.reset_index(),
    "percentages per grade": (100 * PER_GRADE.div(SAT, axis=0))
    .round(1)
    .assign(students=SAT)
    .reset_index(),
    "ready": pd.DataFrame(
        {"students": SAT, "pass rate": (1 - PER_GRADE["F"] / SAT).round(3)}
        | {"average grade": ONCE.groupby(KEY)["grade"].mean().round(1)}
    ).reset_index(),
}
CATALOGUE = pd.DataFrame(
    {"course": [*COURSES], "name": [*COURSES.values()], "semester": [1, 3, 2, 5]}
    | {"programme": ["Biology", "Biology", "Chemistry", "Law"]}
)
PARAGRAPHS = pd.DataFrame(
    {"question": QUESTIONS, "paragraph": ["Teaching", "Teaching", "Overall"]}
    | {"direction": ["normal", "reversed", "normal"]}
)
