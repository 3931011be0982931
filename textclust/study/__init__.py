"""From options or a `study.toml` to an analysis and its saved report."""
