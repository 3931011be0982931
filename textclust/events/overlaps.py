"""Events that stand in more than one export.

Two like rows prove nothing: a user may do the same thing twice in a minute, or once in each of two
courses. So files are judged in pairs, by whether they agree on the time and users that both cover.
"""

from textclust.events.engines import Engine
from textclust.events.faults import Reason

AGREEMENT = 0.8

PERIODS = """
SELECT source, min(second) AS began, max(second) AS ended
FROM events WHERE fault = 0 GROUP BY source
"""
ACTS = """
SELECT source, person, kind, second, coalesce(receiver, -1) AS receiver, sum(n) AS n
FROM events WHERE fault = 0 GROUP BY source, person, kind, second, coalesce(receiver, -1)
"""
_SAME = """a.person = b.person AND a.kind = b.kind AND a.second = b.second
    AND coalesce(a.receiver, -1) = b.receiver"""
SHARED = f"""
SELECT a.source AS one, b.source AS other, count(*) AS shared
FROM acts AS a JOIN acts AS b ON {_SAME} AND a.n = b.n AND a.source <> b.source
GROUP BY a.source, b.source HAVING count(*) > 1
"""
# How many acts one file has for the period and the users of the other.
MEANWHILE = """
SELECT s.one, s.other, s.shared, count(*) AS held
FROM sharing AS s
JOIN periods AS p ON s.other = p.source
JOIN acts AS a ON s.one = a.source AND a.second BETWEEN p.began AND p.ended
JOIN (SELECT DISTINCT source, person FROM acts) AS u ON s.other = u.source AND a.person = u.person
GROUP BY s.one, s.other, s.shared
"""
# An export may end in the middle of a minute or a day, so the file with more of an act keeps it.
UNREPEATED = f"""
SELECT a.source, a.person, a.kind, a.n, a.receiver, a.second, a.day, a.line,
    CASE WHEN a.fault = 0 AND b.source IS NOT NULL THEN {Reason.REPEATED} ELSE a.fault END AS fault
FROM events AS a LEFT JOIN (
    SELECT DISTINCT a.source, a.person, a.kind, a.second, a.receiver
    FROM acts AS a
    JOIN acts AS b ON {_SAME} AND (b.n > a.n OR (b.n = a.n AND b.source < a.source))
    JOIN twins AS t ON a.source = t.one AND b.source = t.other
) AS b ON a.source = b.source AND {_SAME}
"""


def without_repeats(engine: Engine, has_clock: bool) -> str:
    """Return the name of a table like `events` in which what two exports share counts once."""
    periods = engine.fetch(PERIODS).sort_values("began")
    if not (periods["began"] <= periods["ended"].cummax().shift()).any():
        return "events"
    engine.put("periods", periods)
    engine.store("acts", ACTS)
    engine.store("sharing", SHARED)
    pairs = engine.fetch(MEANWHILE)
    pairs = pairs.merge(
        pairs, left_on=["one", "other"], right_on=["other", "one"], suffixes=("", "2")
    )
    # One export may be a selection from the other. With dates alone, that can be chance.
    held = pairs[["held", "held2"]].agg("min" if has_clock else "max", axis=1)
    twins = pairs.loc[pairs["shared"] >= AGREEMENT * held, ["one", "other"]]
    if twins.empty:
        return "events"
    engine.put("twins", twins)
    engine.store("unrepeated", UNREPEATED)
    return "unrepeated"
