"""Which course and academic year a row of evaluations, exams or the catalogue is about."""

KEY = ["course", "year"]
UNDATED = 0
"""The year of rows whose files give none."""
