"""A grouping made anywhere, scored like one of our own."""
