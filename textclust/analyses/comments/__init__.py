"""Open answers in a survey export, coded by meaning."""
