"""Made-up course evaluations with known answers. Run it to rewrite the example in surveys/."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri

EXAMPLE = Path(__file__).parents[2] / "surveys" / "courses"
AGREEMENT = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])


def answer_steps(positive, rng, correlation=0.6):
    """Answers from 0 to 4, of which 3 and 4 have the chance given for each person and question.

    Each person's mood moves all their answers together.
    """
    mood = rng.normal(size=(len(positive), 1)) * np.sqrt(correlation)
    feeling = mood + rng.normal(size=positive.shape) * np.sqrt(1 - correlation) + ndtri(positive)
    return np.digitize(feeling, [-1.2, -0.5, 0, 1])


def responses(levels, people, questions, rng, correlation=0.6):
    """A row per respondent, from a table of each course's true share positive by year."""
    rows = levels.stack().rename_axis(["course", "year"])
    rows = rows.repeat(people)
    steps = answer_steps(np.tile(rows.to_numpy()[:, None], questions), rng, correlation)
    answers = {
        f"Q{number + 1}": pd.Categorical.from_codes(column, AGREEMENT)
        for number, column in enumerate(steps.T)
    }
    return rows.index.to_frame(index=False).assign(**answers)


def steady_levels(courses, years, rng):
    levels = np.repeat(rng.uniform(0.6, 0.9, (courses, 1)), years, axis=1)
    codes = [f"C{number:04d}" for number in range(courses)]
    return pd.DataFrame(levels, index=codes, columns=range(2025 - years, 2025))


def with_falls(seed, *, courses=200, people=60, falls=10, years=4, questions=4):
    """Steady courses, of which a few fall by 40 points in the last year; and which those are.

    A person's answers are nearly all alike, so that further questions help little.
    """
    rng = np.random.default_rng(seed)
    levels = steady_levels(courses, years, rng)
    fallen = rng.choice(levels.index, falls, replace=False)
    levels.loc[fallen, 2024] -= 0.4
    return responses(levels, people, questions, rng, correlation=0.95), set(fallen)


def university(rows, *, questions=25, people=50, years=5, seed=0):
    """Evaluations of the given size, their paragraphs, and a catalogue of ten programmes."""
    rng = np.random.default_rng(seed)
    levels = steady_levels(rows // (people * years), years, rng)
    levels = (levels + rng.normal(0, 0.05, levels.shape)).clip(0.05, 0.98)
    evaluations = responses(levels, people, questions, rng)
    names = evaluations.columns[2:]
    paragraphs = pd.DataFrame(
        {
            "question": names,
            "paragraph": [f"Part {i * 5 // questions + 1}" for i in range(questions)],
        }
    )
    programmes = [f"Programme {number % 10 + 1}" for number in range(len(levels))]
    return evaluations, paragraphs, pd.DataFrame({"course": levels.index, "programme": programmes})


QUESTIONS = {
    "The aims of the course were clear": ("Organisation", "normal"),
    "The materials helped me to study": ("Organisation", "normal"),
    "I often did not know what to prepare": ("Organisation", "reversed"),
    "The teacher explained things clearly": ("Teaching", "normal"),
    "The teacher made the subject interesting": ("Teaching", "normal"),
    "I could get help when I needed it": ("Teaching", "normal"),
    "Feedback on my work came in time": ("Feedback", "normal"),
    "Feedback showed me how to improve": ("Feedback", "normal"),
    "The rooms were fit for the classes": ("Rooms", "normal"),
    "The equipment worked": ("Rooms", "normal"),
    "I learned a lot": ("Satisfaction", "normal"),
    "I would recommend this course": ("Satisfaction", "normal"),
}
PARAGRAPHS = ["Organisation", "Teaching", "Feedback", "Rooms", "Satisfaction"]
KINDS = {
    # Share positive in each paragraph, mean grade in thirtieths, mean delay in semesters.
    "Well received": ([0.86, 0.90, 0.80, 0.82, 0.89], 27.0, 0.3),
    "Hard going": ([0.66, 0.58, 0.54, 0.82, 0.58], 23.5, 1.3),
    "Short of space": ([0.62, 0.88, 0.78, 0.40, 0.80], 26.0, 0.5),
}
WELL, HARD, CRAMPED = KINDS
COURSES = {
    # Name, semester, usual number of respondents, and the kind of course in each of five years.
    "Biology": {
        "BIO101": ("Cell Biology", 1, 60, [WELL] * 5),
        "BIO112": ("General Chemistry", 1, 55, [HARD] * 5),
        "BIO120": ("Microscopy Lab", 2, 40, [CRAMPED] * 5),
        "BIO205": ("Genetics", 3, 55, [WELL] * 4 + [HARD]),
        "BIO214": ("Biostatistics", 4, 60, [HARD] * 4 + [WELL]),
        "BIO230": ("Plant Physiology", 4, 30, [CRAMPED] * 5),
        "BIO310": ("Ecology", 5, 30, [WELL] * 5),
        "BIO342": ("Marine Field Course", 6, 4, [WELL] * 5),
    },
    "Computer Science": {
        "CS101": ("Programming", 1, 65, [CRAMPED] * 4 + [WELL]),
        "CS110": ("Calculus", 1, 60, [HARD] * 5),
        "CS125": ("Data Structures", 2, 50, [WELL] * 5),
        "CS210": ("Databases", 3, 60, [WELL] * 4 + [HARD]),
        "CS224": ("Operating Systems", 4, 35, [HARD] * 2 + [WELL] * 3),
        "CS240": ("Networks Lab", 4, 30, [CRAMPED] * 5),
        "CS315": ("Machine Learning", 5, 35, [None] * 2 + [WELL] * 3),
        "CS350": ("Compilers", 6, 9, [WELL] * 5),
    },
    "Economics": {
        "ECO101": ("Microeconomics", 1, 55, [WELL] * 5),
        "ECO108": ("Mathematics for Economists", 1, 50, [HARD] * 5),
        "ECO115": ("Accounting", 2, 60, [WELL] * 4 + [CRAMPED]),
        "ECO202": ("Macroeconomics", 3, 40, [WELL] * 5),
        "ECO220": ("Econometrics", 4, 35, [HARD] * 5),
        "ECO233": ("Business Law", 4, 30, [CRAMPED] * 5),
        "ECO305": ("Public Finance", 5, 25, [WELL, WELL, None, WELL, WELL]),
        "ECO330": ("Economic History", 6, 20, [WELL] * 5),
    },
}
SHIFTS = {("BIO112", "Feedback"): -0.25, ("BIO120", "Rooms"): -0.15}
NEW_TEACHER = {"CS210": 2024, "BIO214": 2024, "CS224": 2022}
REMARKS = {
    "feedback": (
        ("The feedback on homework", "Feedback on our reports", "The feedback", "Most feedback"),
        ("was far too late.", "was too brief to learn from.", "was only there after the exam."),
    ),
    "workload": (
        (
            "The workload",
            "The workload of the reading",
            "The workload before deadlines",
            "Our workload",
        ),
        ("was far too heavy.", "was too heavy to keep up with.", "is too much for six credits."),
    ),
    "rooms": (
        ("The room", "Our room", "The room for the lab", "The room on Mondays"),
        ("had too few seats.", "was crowded, hot and noisy.", "had no seats left by nine."),
    ),
    "explanations": (
        (
            "The explanations",
            "Explanations in the lectures",
            "Her explanations",
            "Most explanations",
        ),
        ("were clear and lively.", "were clear, with good examples.", "were easy to follow."),
    ),
    "project": (
        ("The project", "Our project", "The project in teams", "The project at the end"),
        ("was the best part.", "was fun and taught me a lot.", "showed how it works in practice."),
    ),
}
TOPICS = {
    WELL: ["explanations", "project"],
    HARD: ["feedback", "workload"],
    CRAMPED: ["rooms", "rooms", "project"],
}


def _evaluations(course, year, kind, people, rng):
    level = dict(zip(PARAGRAPHS, KINDS[kind][0] + rng.normal(0, 0.015, 5), strict=True))
    chances = [level[part] + SHIFTS.get((course, part), 0) for part, _ in QUESTIONS.values()]
    steps = answer_steps(np.tile(chances, (people, 1)), rng, correlation=0.5)
    is_reversed = [direction == "reversed" for _, direction in QUESTIONS.values()]
    steps = np.where(is_reversed, 4 - steps, steps)
    steps[rng.random(people) < 0.04] = 3
    answers = np.where(rng.random(steps.shape) < 0.015, "N/A", AGREEMENT[steps])
    comments = [
        " ".join(rng.choice(part) for part in REMARKS[rng.choice(TOPICS[kind])])
        if year == 2024 and rng.random() < 0.2
        else ""
        for _ in range(people)
    ]
    teacher = f"T-{course}-{1 + (year >= NEW_TEACHER.get(course, 9999))}"
    about = {"course": course, "year": f"{year}/{year - 1999}", "teacher": teacher}
    about["enrolled"] = int(people * rng.uniform(1.3, 1.9))
    return pd.DataFrame(about | dict(zip(QUESTIONS, answers.T, strict=True))).assign(
        comments=comments
    )


def _exams(course, year, kind, semester, people, rng):
    _, grade, delay = KINDS[kind]
    career = semester + rng.poisson(delay, people)
    cohort = year - (career - 1) // 2
    marks = rng.normal(grade, 3, people).round().astype(int)
    grades = np.select([marks < 18, marks > 31], ["Failed", "30L"], marks.clip(max=30).astype(str))
    grades[rng.random(people) < 0.03 + delay / 12] = "Withdrawn"
    return pd.DataFrame(
        {
            "student": [
                f"S{c}{n:04d}" for c, n in zip(cohort, rng.permutation(people), strict=True)
            ],
            "course": course,
            "date": np.where(career % 2, f"{year + 1}-01-22", f"{year + 1}-06-18"),
            "grade": grades,
            "cohort": cohort,
        }
    )


def example(seed=0):
    """The example's tables, by file name."""
    rng = np.random.default_rng(seed)
    evaluations, exams, catalogue, labels = [], [], [], []
    for programme, courses in COURSES.items():
        for course, (name, semester, size, kinds) in courses.items():
            catalogue.append((course, name, programme, semester))
            for year, kind in enumerate(kinds, 2020):
                if kind:
                    people = round(size * rng.uniform(0.85, 1.15))
                    evaluations.append(_evaluations(course, year, kind, people, rng))
                    exams.append(_exams(course, year, kind, semester, people, rng))
                    if people >= 5:
                        labels.append((f"{course} {year}", kind))
    paragraphs = [(question, *about) for question, about in QUESTIONS.items()]
    return {
        "evaluations": pd.concat(evaluations),
        "exams": pd.concat(exams),
        "catalogue": pd.DataFrame(catalogue, columns=["course", "name", "programme", "semester"]),
        "paragraphs": pd.DataFrame(paragraphs, columns=["question", "paragraph", "direction"]),
        "labels": pd.DataFrame(labels, columns=["id", "label"]),
    }


if __name__ == "__main__":
    for name, table in example().items():
        table.to_csv(EXAMPLE / f"{name}.csv", index=False, lineterminator="\n")


def with_low_classes(seed: int, low: int = 6) -> tuple[pd.DataFrame, set[tuple[str, str]]]:
    """100 courses of eight classes of 25 to 80, and the course and section of those planted low.

    Courses lie between 75% and 92% positive, their classes about 3 points around that, and the
    planted ones 45 points under it.
    """
    rng = np.random.default_rng(seed)
    levels = rng.uniform(0.75, 0.92, (100, 1)) + rng.normal(0, 0.03, (100, 8))
    courses, sections = rng.choice(100, low, replace=False), rng.integers(8, size=low)
    levels[courses, sections] -= 0.45
    people = rng.integers(25, 81, levels.shape)
    agree = rng.binomial(people, levels.clip(0, 1))
    rows = [
        (
            f"C{course}",
            2024,
            f"S{section}",
            "Teaching",
            size - agree[course, section],
            agree[course, section],
        )
        for (course, section), size in np.ndenumerate(people)
    ]
    frame = pd.DataFrame(
        rows, columns=["course", "year", "section", "question", "Disagree", "Agree"]
    )
    return frame, {(f"C{c}", f"S{s}") for c, s in zip(courses, sections, strict=True)}
