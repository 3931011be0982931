"""Which course and academic year a row is about: by its cells, an option, or its file's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import PurePath

import pandas as pd

from textclust.codes import folded, matching
from textclust.errors import InputError
from textclust.readers.scales import KNOWN_SCALES
from textclust.readers.sheet import Sheet
from textclust.readers.terms import Calendar, Term, UnknownTermError, year_label
from textclust.wording import flag, quoted

KEY = ["course", "year"]
UNDATED = 0
"""The year of rows whose files give none."""


def headers(names: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in names.split(","))


COURSE_NAME = headers(
    "course name, course title, module name, module title, denominazione, insegnamento,"
    " nome insegnamento, lehrveranstaltung, 课程名称, 課程名稱"
)
COURSE = headers(
    "course code, course id, course number, course no, module code, unit code, codice insegnamento,"
    " codice corso, kennung, 课程代码, 课程编号, 课程号, 課程代碼, course, module, corso, kurs,"
    " 课程, 課程,"
    f" {','.join(COURSE_NAME)}, which course are you evaluating, select your course, exam, esame,"
    " subject, class"
)
ACADEMIC_YEAR = headers(
    "academic year, acad year, school year, ay, anno accademico, aa,"
    " studienjahr, 学年, 學年, 学年学期"
)
YEAR = (*ACADEMIC_YEAR, *headers("year, anno, jahr, 年份, 年度"))
TERM = headers("term, semester, period, quarter, semestre, periodo, periode, 学期, 學期, 开课学期")
PROGRAMME = headers(
    "programme, program, study programme, degree programme, degree program,"
    " degree, corso di laurea,"
    " corso di studio, corso di studi, cds, studiengang, 专业, 專業"
)
TEACHER = headers(
    "teacher, instructor, lecturer, professor, teacher name, instructor name, teacher id,"
    " instructor id, instructor code, instcode, instr, docente, dozent, 教师,"
    " 任课教师, 教師, 教师姓名"
)
ENROLLED = headers(
    "enrolled, enrolment, enrollment, enroll, students enrolled, class size,"
    " invited, forms requested,"
    " iscritti, teilnehmer, teilnehmerzahl, 选课人数, 应评人数"
)
STUDENT = headers(
    "student, student id, student number, student no, student code, matricola, studente,"
    " matrikelnummer, 学号, 學號, 学生"
)
NUMBERING = re.compile(r"([A-Za-z]{0,2}\s?\d{1,3}(?:[._]\d+)?[a-z]?)\s*[-–、.:)]\s*(\D.*)")
MOST_BLANK = 0.3
FEWEST_REPEATED = 6
"""Rows with less variety than this, as those of one question, may be repeated by chance."""
_EXPORTED = re.compile(
    r"(?i)^feedback_(?=.)|(?<=.)\s*\((?:responses|risposte|antworten|回复|回應|1-\d+)\).*"
)
"""What Moodle, Google Forms and Microsoft Forms add to a form's title to name its file."""


def column_for(
    sheet: Sheet,
    aliases: Sequence[str],
    chosen: str | None = None,
    option: str | None = None,
    role: str | None = None,
) -> str | None:
    """Like `sheet.find` among the unused columns; a survey may also have numbered the header."""
    if not chosen:
        bare = {
            folded(numbered[2] if (numbered := NUMBERING.fullmatch(text)) else text): column
            for column in reversed(sheet.cells.columns)
            for text in (sheet.wording.get(column, column), column)
            if column not in sheet.account.roles
        }
        aliases = [bare[key] for key in map(folded, aliases) if key in bare]
        if not aliases:
            return None
    return sheet.find(aliases, chosen=chosen, option=option, role=role)


def whole_numbers(sheet: Sheet, column: str) -> pd.Series:
    """Counts of people, NaN when blank."""
    numbers = sheet.numbers(column)
    wrong = (numbers < 0) | (numbers % 1 > 0)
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


def terms_in(sheet: Sheet, column: str, calendar: Calendar, strict: bool = True) -> pd.DataFrame:
    """The fields of `Term` for each row. Unless `strict`, a label that is no term says nothing."""

    def read(label: str) -> Term:
        try:
            return calendar.term(label)
        except ValueError as error:
            if not strict:
                return Term()
            if isinstance(error, UnknownTermError):
                raise ValueError(
                    f"has a term code that offices use differently: say what it means,"
                    f" as in --terms {error}=spring or {error}=autumn"
                ) from None
            raise ValueError("is not a year or a term, such as 2023/24 or Fall 2023") from None

    codes, terms = pd.factorize(sheet.convert(column, read, "terms").to_numpy())
    table = pd.DataFrame([*terms, Term()], columns=Term._fields).astype({"year": float})
    return table.take(codes).set_axis(sheet.cells.index)


def has_years(sheet: Sheet, column: str) -> bool:
    """`Year` may be the year of study, and `Term` only a season."""
    return any(re.search(r"\d{4}|\d\d[-/]\d\d|[A-Za-z] ?'?\d\d", v) for v in sheet.distinct(column))


def years_in(sheet: Sheet, column: str, calendar: Calendar) -> pd.Series:
    """Academic years from a column of years, dated terms or dates."""
    values = sheet.distinct(column)
    day = r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b.*|\d{4}年\d+月\d+日.*"
    if values and all(re.fullmatch(day, value) for value in values):
        return calendar.dated(sheet.dates(column))[0]
    return terms_in(sheet, column, calendar)["year"]


@dataclass(frozen=True)
class Placing:
    """The user's word on courses and years. `prefix` makes `course` the option `exam_course`."""

    calendar: Calendar
    course: str | None = None
    year: str | None = None
    for_course: str | None = None
    for_year: str | None = None
    years: str | None = None
    prefix: str = ""

    def offerings(self, sheet: Sheet, years: pd.Series | None = None) -> pd.DataFrame:
        """The course, year and term of each row. Rows that lack a course or a year are left out."""
        term = column_for(sheet, TERM, role="term")
        course = column_for(sheet, COURSE, self.course, f"{self.prefix}course", "course")
        faults = len(sheet.log.faults)
        rows = pd.DataFrame(
            {
                "course": sheet.text(course) if course else self._course_by_name(sheet),
                "year": self._years(sheet, term) if years is None else years,
                "term": sheet.text(term) if term else "",
            },
            index=sheet.cells.index,
        )
        for what, blank in (("course", rows["course"] == ""), ("year", rows["year"].isna())):
            if blank.mean() > MOST_BLANK and years is None and len(sheet.log.faults) == faults:
                sheet.log.fault(
                    f"{sheet.title}: row {blank.idxmax()} and {blank.sum() - 1:,} more have no"
                    f" {what}. Fill it in on every row, or name its column with"
                    f" {flag(self.prefix + what)}.",
                    self.prefix + what,
                )
            sheet.leave_out(blank, f"no {what}")
        return rows.loc[sheet.cells.index].astype({"year": int, "course": "str", "term": "str"})

    def _names(self, sheet: Sheet) -> list[tuple[Term, str]]:
        """What the sheet's name says, then the file's. A lone sheet's name is seldom a course."""
        grid = sheet.grid
        names = [grid.name or "", _EXPORTED.sub("", PurePath(grid.file).stem) if grid.path else ""]
        return [self.calendar.in_name(name) for name in names]

    def _course_by_name(self, sheet: Sheet) -> str:
        (_, of_sheet), (_, of_file) = self._names(sheet)
        siblings = sum(a.file.startswith(f"{sheet.grid.file}, ") for a in sheet.log.accounts)
        named = siblings > 1 and not re.fullmatch(
            r"(?i)(sheet|foglio|tabelle|工作表)\s?\d*", of_sheet
        )
        if not self.for_course:
            self._ask_about(sheet, "course", _may_be_courses)
        course = self.for_course or (named and of_sheet) or of_file or "Course"
        sheet.log.note(sheet.title, f"No column names the course, so all rows are '{course}'.")
        return course

    def _years(self, sheet: Sheet, term: str | None) -> pd.Series | float:
        option = f"{self.prefix}year"
        column = sheet.match([self.year] if self.year else YEAR)
        if self.year or (column and has_years(sheet, column)):
            column = sheet.find(YEAR, chosen=self.year, option=option, role="year")
            return self._from_column(sheet, column, term) if column else UNDATED
        if term and has_years(sheet, term):
            return years_in(sheet, term, self.calendar)
        if self.for_year:
            return self._given_year()
        self._ask_about(sheet, "year", _may_be_years)
        named = [found for found, _ in self._names(sheet) if found.year]
        own_names = {folded(column): column for column in sheet.cells}
        dates = (own_names[key] for key in map(folded, _SUBMITTED) if key in own_names)
        dated = next((column for column in dates if sheet.distinct(column)), None)
        if dated and not any(found.certain for found in named):
            sheet.use(dated, "date, for the year")
            return self.calendar.dated(sheet.dates(dated))[0]
        if named:
            sheet.log.note(sheet.title, f"By its name, the year is {year_label(named[0].year)}.")
        return (named and named[0].year) or UNDATED

    def _ask_about(
        self, sheet: Sheet, what: str, suspect: Callable[[str, list[str]], bool]
    ) -> None:
        """Overlooking a column with an unusual name would pool what should stay apart."""
        for column in sheet.columns:
            if column not in sheet.account.roles and suspect(column, sheet.distinct(column)):
                sheet.log.fault(
                    f"{sheet.title}: if column '{column}' holds the {what}, name it with"
                    f" {flag(self.prefix + what)}. If not, give {flag('for_' + what)}.",
                    self.prefix + what,
                )
                return

    def _given_year(self) -> int:
        try:
            year = self.calendar.term(self.for_year or "").year
        except ValueError:
            year = None
        if year is None:
            message = f"--for-year '{self.for_year}' is not a year such as 2023/24 or Fall 2023."
            raise InputError(message, option="for_year")
        return year

    def _from_column(self, sheet: Sheet, column: str, term: str | None) -> pd.Series:
        years = years_in(sheet, column, self.calendar)
        academic = folded(column) in map(folded, ACADEMIC_YEAR) or self.years == "academic"
        if academic or term in (None, column):
            return years
        bare = sheet.text(column).str.fullmatch(r"\d{4}")
        terms = terms_in(sheet, term, self.calendar, strict=False)
        shift = {s: self.calendar.year_of_season(0, s) for s in terms["season"].dropna().unique()}
        shifted = years + terms["season"].map(shift).astype(float).fillna(0)
        open_rows = bare & ~terms["certain"] & (shifted != years)
        if not self.years:
            cause = (
                f"beside the term in '{term}' could be the calendar year or the start of the"
                " academic year: give --years calendar or --years academic"
            )
            refuse(sheet, column, open_rows, cause, "years")
        return years.mask(open_rows, shifted).mask(bare & terms["certain"], terms["year"])


def _may_be_courses(header: str, values: list[str]) -> bool:
    about = re.search(
        r"(?i)course|module|subject|\bunit|\bclass|corso|insegnam|kurs|课程|科目", header
    )
    short = len(header.split()) < 4 or re.match(r"(?i)which|select|choose", header)
    codes = [v for v in values if re.fullmatch(r"\d{3,}|.*[^\W\d].*", v) and len(v.split()) < 8]
    on_a_scale = any(
        scale.code(value) is not None for scale in KNOWN_SCALES for value in codes[:20]
    )
    written = re.search(r"(?i)comment|意见|建议", header)
    return bool(about and short) and len(codes) == len(values) > 1 and not (on_a_scale or written)


def _may_be_years(header: str, values: list[str]) -> bool:
    dated = all(re.fullmatch(r"\D{0,12}20\d\d([-/–](20)?\d\d)?\D{0,12}", value) for value in values)
    personal = re.search(r"(?i)birth|born|cohort|entry|enrol|nascita|出生|入学|年级", header)
    return dated and len(values) > 1 and not personal


_SUBMITTED = headers(
    "recorded date, end date, date submitted, submitdate, submitted, submitted on, completion time,"
    " timestamp, start date, date, data, zeitstempel, informazioni cronologiche, marca temporal,"
    " ora di completamento, 提交答卷时间, 完成时间, 提交时间, 日期"
)


def refuse_overlaps(sheets: Sequence[Sheet], placed: Sequence[pd.DataFrame]) -> None:
    """A later export often holds an earlier one's rows again, and small classes would look large.

    `placed` has the course and the year of each sheet's rows.
    """
    holders: dict[tuple, list[tuple[int, pd.Index]]] = defaultdict(list)
    for number, rows in enumerate(placed if len(placed) > 1 else ()):
        for key, index in rows.groupby(KEY).groups.items():
            holders[key].append((number, index.intersection(sheets[number].cells.index)))
    repeated: dict[tuple[int, int], list[tuple[str, int]]] = defaultdict(list)
    for (course, _), held in sorted(holders.items()):
        for (one, ours), (other, theirs) in permutations(held, 2):
            first, second = sheets[one].cells, sheets[other].cells
            if len(ours) <= len(theirs) and set(first) <= set(second):
                kinds = _kinds_repeated(first.loc[ours], second.loc[theirs, first.columns])
                repeated[one, other].append((course, kinds))
    for (one, other), courses in repeated.items():
        if 2 * sum(kinds > 0 for _, kinds in courses) > len(courses) and (
            sum(kinds for _, kinds in courses) >= FEWEST_REPEATED
        ):
            names = quoted(dict.fromkeys(course for course, kinds in courses if kinds), 3)
            raise InputError(
                f"{sheets[other].title} repeats the rows that {sheets[one].title} has for {names},"
                " so they would count twice. Leave out the older file, or remove those rows.",
                option=sheets[one].account.option,
            )


def _kinds_repeated(earlier: pd.DataFrame, later: pd.DataFrame) -> int:
    """How varied the rows of `earlier` are, if `later` has them all again; otherwise 0."""
    ours, theirs = (Counter(map(tuple, cells.to_numpy())) for cells in (earlier, later))
    # A large class holds a small one's answers too, unless a time or an id sets its rows apart.
    telling = len(earlier) == len(later) or len(theirs) == len(later)
    return max(len(ours), (earlier.nunique() - 1).sum()) if telling and ours <= theirs else 0


def one_spelling(lists: Iterable[Iterable[str]]) -> Mapping[str, str]:
    """A single code for each course over several files, of which some may have lost their zeros.

    Within a file, codes that differ only in letter case are one; `01` and `1` stay two.
    """
    chosen: dict[str, str] = {}
    same_letters = defaultdict(list)
    files = [sorted(set(codes)) for codes in lists]
    for code in sorted({code for codes in files for code in codes}):
        same_letters[code.casefold()].append(code)
    cased = {code: same[0] for same in same_letters.values() for code in same}
    known: set[str] = set()
    for codes in sorted(files, key=lambda codes: (-sum(c[0] == "0" for c in codes), codes)):
        own = {cased[code] for code in codes}
        found = matching(own, known)
        chosen |= {code: found.get(cased[code], cased[code]) for code in codes}
        known |= {chosen[code] for code in codes}
    return chosen
