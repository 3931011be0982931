"""Who may see what: the gate that every result passes, and the counting of people behind it."""
