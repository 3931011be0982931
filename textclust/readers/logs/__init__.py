"""Event logs of any size: `sources` streams the files, `events` cleans them in one of `engines`."""
