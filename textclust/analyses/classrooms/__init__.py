"""Classroom observations: from COPUS sheets to teaching styles."""
