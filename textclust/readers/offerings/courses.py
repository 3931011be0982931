"""The courses in a sheet's cells, where more than one column has a say."""

import re

import pandas as pd

from textclust.codes import folded
from textclust.readers.offerings import KEY
from textclust.readers.offerings.columns import COURSE_CODE, COURSE_NAME, headers
from textclust.readers.scales import KNOWN_SCALES, spelling
from textclust.readers.sheet import Sheet
from textclust.wording import flag, quoted

_SUBJECT = headers("subject, subject code, subj, prefix, course prefix")
_DEPARTMENT = headers("department, dept, department code, dipartimento")
_FINER = (*headers("module, unit, modulo, subject"), *COURSE_NAME)
_ABOUT = r"course|module|subject|\bunit|\bclass|corso|insegnam|kurs|课程|科目"
_ASKS = re.compile(
    rf"^(?:please )?(?:which|select|choose)|(?:{_ABOUT}) (?:name|code|title|number)"
    rf"|(?:what|enter|(?:name|title) of)(?: the| your)? (?:{_ABOUT})",
    re.IGNORECASE,
)


def courses_in(sheet: Sheet, column: str) -> pd.Series:
    """Where every subject has a course 101, the subject is part of the code."""
    codes = sheet.text(column)
    prefix = sheet.match((*_SUBJECT, *_DEPARTMENT))
    if prefix is None or prefix == column or _are_answers(sheet.distinct(prefix)):
        return codes
    numbered = [bool(re.fullmatch(r"[1-9]\d*[A-Z]{0,2}", code)) for code in sheet.distinct(column)]
    if 2 * sum(numbered) < len(numbered):
        return codes

    def is_shared(other: str) -> pd.Series:
        return sheet.text(other).groupby(codes).nunique() > 1

    is_code = all(len(text) < 7 and text.isupper() for text in sheet.distinct(prefix))
    if sheet.match(_SUBJECT):
        joins = is_code or is_shared(prefix).any()
    elif title := sheet.match(COURSE_NAME):  # A department may be the student's, or be renamed.
        joins = (is_shared(prefix) & is_shared(title)).any()
    else:
        joins = is_code and not sheet.export and is_shared(prefix).any()
    if not joins:
        return codes
    sheet.use(prefix, "course")
    return (sheet.text(prefix) + " " + codes).str.strip().mask(codes == "", "")


def ask_if_pooled(sheet: Sheet, column: str, rows: pd.DataFrame, option: str) -> None:
    """`Course` may be the degree, and another column the modules in it."""
    if folded(column) in map(folded, COURSE_CODE):
        return
    for name in _FINER:
        other = sheet.match([name])
        if other is None or other in sheet.account.roles or _are_answers(sheet.distinct(other)):
            continue
        values = sheet.convert(other, spelling).replace("", None)
        parts = values.groupby([rows[key] for key in KEY]).nunique()
        if 2 * (parts > 1).sum() >= len(parts):
            course = parts.idxmax()[0]
            sheet.log.settings[option] = None
            sheet.log.fault(
                f"{sheet.title}: '{course}' in column '{column}' has several values under"
                f" '{other}' ({quoted(sheet.text(other)[rows['course'] == course].unique(), 3)})."
                f" Say which of the two columns holds the course, with {flag(option)}.",
                option,
            )
            return


def may_be_courses(header: str, values: list[str]) -> bool:
    """For a column with an unusual name."""
    about = re.search(_ABOUT, header, re.IGNORECASE)
    is_asked = len(header.split()) < 4 or _ASKS.search(header)
    are_coded = all(re.search(r"\d{3}", value) for value in values)
    codes = [v for v in values if re.fullmatch(r"\d{3,}|.*[^\W\d].*", v) and len(v.split()) < 8]
    written = re.search(r"(?i)comment|意见|建议", header)
    is_plausible = bool(about and (is_asked or are_coded)) and len(codes) == len(values) > 1
    return is_plausible and not (written or _are_answers(codes))


def _are_answers(values: list[str]) -> bool:
    return all(re.fullmatch(r"-?\d\d?(?:[.,]\d+)? ?%?", value) for value in values) or any(
        scale.code(value) is not None for scale in KNOWN_SCALES for value in values[:20]
    )
