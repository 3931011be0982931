"""The usual names of the columns in an office's files, and finding and checking those columns."""

from collections.abc import Sequence

import pandas as pd

from textclust.codes import folded
from textclust.readers.asking import asked_for
from textclust.readers.sheet import Sheet


def headers(names: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in names.split(","))


COURSE_CODE = headers(
    "course code, course id, course number, course no, course num, catalog number,"
    " catalogue number, catalog nbr, module code, unit code, codice insegnamento, codice corso,"
    " kennung, 课程代码, 课程编号, 课程号, 課程代碼"
)
COURSE_NAME = headers(
    "course name, course title, module name, module title, denominazione, insegnamento,"
    " nome insegnamento, lehrveranstaltung, 课程名称, 課程名稱"
)
COURSE = (
    *COURSE_CODE,
    *headers("course, module, corso, kurs, 课程, 課程"),
    *COURSE_NAME,
    *headers("exam, esame, subject, class"),
)
ACADEMIC_YEAR = headers(
    "academic year, acad year, school year, ay, anno accademico, aa, studienjahr, 学年, 學年,"
    " 学年学期"
)
YEAR = (*ACADEMIC_YEAR, *headers("year, anno, jahr, 年份, 年度"))
TERM = headers("term, semester, period, quarter, semestre, periodo, periode, 学期, 學期, 开课学期")
SECTION = headers("section, section number, section id, class section, crn, 教学班, 班级")
PROGRAMME = headers(
    "programme, program, study programme, degree programme, degree program, degree,"
    " corso di laurea, corso di studio, corso di studi, cds, studiengang, 专业, 專業"
)
STAFF = headers("teacher, instructor, lecturer, tutor, professor, faculty member")
TEACHER = (
    *(
        form.format(title)
        for form in headers(
            "{}, {} name, {} full name, name of {}, name of the {}, course {}, primary {}, {} id,"
            " {} code, {} last name, {} surname, {} first name"
        )
        for title in STAFF
    ),
    *headers(
        "instcode, instr, docente, nome docente, cognome docente, dozent, 教师, 任课教师, 授课教师,"
        " 教師, 教师姓名, 教师工号"
    ),
)
ENROLLED = headers(
    "enrolled, enrolment, enrollment, enroll, students enrolled, class size, invited,"
    " forms requested, iscritti, teilnehmer, teilnehmerzahl, 选课人数, 应评人数"
)
STUDENT = headers(
    "student, student id, student number, student no, student code, student id number,"
    " learner id, candidate number, registration number, matriculation number, roll number,"
    " id number, matricola, numero di matricola, numero matricola, n matricola, studente,"
    " matrikelnummer, 学号, 學號, 学生, 学生编号, 学生学号"
)


def column_for(
    sheet: Sheet,
    aliases: Sequence[str],
    chosen: str | None = None,
    option: str | None = None,
    role: str | None = None,
) -> str | None:
    """Like `sheet.find` among the unused columns, also where a header is put as a question."""
    if not chosen:
        bare = {
            asked_for(text): column
            for column in reversed(sheet.cells.columns)
            for text in (sheet.worded(column), column)
            if column not in sheet.account.roles
        }
        aliases = [bare[key] for key in map(folded, aliases) if key in bare]
        if not aliases:
            return None
    return sheet.find(aliases, chosen=chosen, option=option, role=role)


def whole_numbers(sheet: Sheet, column: str) -> pd.Series:
    """Counts of people, NaN when blank."""
    numbers = sheet.numbers(column)
    wrong = (numbers < 0) | (numbers % 1 > 0) | sheet.cells[column].str.endswith("%")
    refuse(sheet, column, wrong, "is not a number of people")
    return numbers.mask(wrong)


def refuse(
    sheet: Sheet, column: str, rows: pd.Series, cause: str, option: str | None = None
) -> None:
    """Record a fault at the first of these rows, if there is one."""
    if rows.any():
        row = rows.idxmax()
        cell = f"{sheet.place(row, column)}: '{sheet.cells.at[row, column]}' in column '{column}'"
        sheet.log.fault(f"{cell} {cause}.", option or sheet.account.option)
