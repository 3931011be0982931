"""Statistics on a grouping: validity, stability, structure and tests. No sentences or tables."""
