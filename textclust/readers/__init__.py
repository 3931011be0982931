"""Files to tables, transcripts and logs, with an account of every row."""
