"""Transcripts to keywords, keywords to themes, and themes back to what people said."""
