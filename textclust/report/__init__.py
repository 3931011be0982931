"""From a `Result` to Excel, HTML and JSON, whichever analysis made it."""
