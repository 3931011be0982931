"""Teaching competency: from coded lessons to a probability and a next step."""
