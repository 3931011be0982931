"""Discrete Bayesian networks: their structure, exact inference, and fitting from counts."""
