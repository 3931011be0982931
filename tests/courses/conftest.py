import pandas as pd
import pytest

from textclust.analyses.courses.figures import figures_of
from textclust.analyses.courses.inputs import read
from textclust.analyses.courses.options import CoursesOptions
from textclust.readers.tables import TableReader


@pytest.fixture
def figures():
    """Reads the files and works out the figures, without the grouping and the report."""

    def work_out(files, **given):
        options = CoursesOptions(files=files, **given)
        reader = TableReader(options.sheet, options.dates, options.decimal)
        return figures_of(read(options, reader), options.min_people)

    return work_out


@pytest.fixture
def shares(figures):
    """The figure and the respondents, by course, year and paragraph."""

    def work_out(files, **given):
        found = figures(files, **given)
        return {
            (row.course, row.year, row.paragraph): (
                round(found.measure.value(row.share), 4),
                row.people,
            )
            for row in found.paragraphs.itertuples()
        }

    return work_out


@pytest.fixture
def saved(tmp_path):
    def save(text, name="evaluations.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_text("\n".join(line.strip() for line in text.strip().splitlines()), encoding)
        return path

    return save


@pytest.fixture(scope="session")
def counted():
    """Counts of one question from each course's percent positive in the years from 2021."""

    def build(lines, people=100):
        rows = []
        for course, line in lines.items():
            size = people[course] if isinstance(people, dict) else people
            for year, percent in enumerate(line, 2021):
                if percent is not None:
                    positive = round(size * percent / 100)
                    rows.append((course, year, "Teaching", size - positive, positive))
        return pd.DataFrame(rows, columns=["course", "year", "question", "n1", "n2"])

    return build
