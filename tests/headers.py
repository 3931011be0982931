"""What the tests of made-up headers share."""

import pytest

from textclust.errors import InputError

MADE_UP = "Zork"


def after_any_question(figures, files, role):
    """The figures, at once or after a stop that names the made-up header and is answered.

    The ready answer must give the column's true role. Only which code or skill may be mistaken.
    """
    try:
        return figures(files)
    except InputError as stop:
        assert MADE_UP in str(stop)
        answers = dict(f.answer.rsplit("=", 1) for f in stop.faults if f.answer)
    if not answers:
        pytest.fail("The stop has no ready answer.")
    kinds = {answer.partition(":")[0] for answer in answers.values()}
    assert kinds == {role.partition(":")[0]}
    return figures(files, read={MADE_UP: role} if ":" in role else answers)
