"""The local page: every analysis in a browser, built from the declared options."""
