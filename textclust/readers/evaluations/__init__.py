"""Course evaluations in every layout, read into counts of answers by course and year."""
