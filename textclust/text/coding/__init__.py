"""Coding texts by meaning: survey answers, comments, or the passages of interviews.

    features    a text is its clauses, each a sentence vector and its letter n-grams
    scorer      a linear score for each code, and the probability that follows from it
    described, discovered, preset, learning      four ways to get a scorer
    fitting     `fit` chooses among them, and returns a `Coder`
    coder       gives codes to any number of texts; `storage` saves it as plain data

Nothing here reads files, masks names or knows what a respondent is.
"""
