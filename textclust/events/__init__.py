"""From the rows of a log to a table of events, in SQL that runs on DuckDB and on Spark."""
