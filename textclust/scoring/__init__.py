"""How far a grouping can be trusted: validity, stability, structure and tests."""
