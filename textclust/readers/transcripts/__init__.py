"""Transcripts in any usual format, as turns with their speakers and places."""
