"""Which course and academic year a row of evaluations, exams or the catalogue is about."""

KEY = ["course", "year"]
WITH_SECTION = r"(.*\d{3}[A-Z]{0,2})[-._ /]+(\w{1,3})"
"""A course's code and then its section, as in `CIS-502-001`."""
UNDATED = 0
"""The year of rows whose files give none."""
