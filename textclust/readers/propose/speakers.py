"""Proposes each speaker's role: from the label if it shows one, or else from who asks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from textclust.readers.transcripts.roles import role_of
from textclust.readers.transcripts.turns import Labelled, Turn

INTERVIEWER, PARTICIPANT, IGNORE = ROLES = ("interviewer", "participant", "ignore")
Roles = dict[str, str]
Tallies = Mapping[str, Counter[str]]
"""For each speaker: turns, turns with a question, and characters."""


def named_in(cover: Labelled) -> dict[str, str]:
    """`Interviewer: Jo Park` on the cover gives a role to `Jo Park`, `Jo`, `Park` and `JP`."""
    roles: dict[str, str] = {}
    for label in (label for _, label in cover if label):
        words = [word for word in label.rest.split() if not word.endswith(".")]
        if (role := role_of(label.name)) in ROLES:
            names = [label.rest, " ".join(words), *words, "".join(word[0] for word in words)]
            roles |= dict.fromkeys(filter(None, names), role or "")
    return roles


def is_conversation(turns: Sequence[Turn]) -> bool:
    """Unlike an answer that lists `Week 1:` and `Week 2:`."""
    tally = tallies([turns])
    asks = {who for who in tally if role_of(who) == INTERVIEWER or tally[who]["questions"] > 1}
    return bool(asks and tally.keys() - asks) or PARTICIPANT in map(role_of, tally)


def tallies(transcripts: Iterable[Sequence[Turn]]) -> Tallies:
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for turns in transcripts:
        for who, run in groupby((turn for turn in turns if turn.speaker), lambda t: t.speaker):
            text = "".join(turn.text for turn in run)
            found[who].update(turns=1, questions="?" in text or "？" in text, size=len(text))
    return dict(found)


def propose_roles(
    transcripts: Sequence[Sequence[Turn]], known: Sequence[Roles]
) -> list[tuple[Roles, Roles]]:
    """For each transcript every speaker's role, and why some of these are in doubt."""
    everywhere = tallies(transcripts)
    found = [_roles(*one, everywhere) for one in zip(transcripts, known, strict=True)]
    votes = Counter(one for roles, why in found for one in roles.items() if one[0] not in why)
    # Whoever leads most of their interviews leads the others too.
    usual = {who for who, _ in votes if votes[who, INTERVIEWER] > max(votes[who, PARTICIPANT], 1)}
    for at, (roles, doubts) in enumerate(found):
        leads = {who: INTERVIEWER for who in usual & roles.keys() if role_of(who) != "numbered"}
        if any(roles[who] != INTERVIEWER or who in doubts for who in leads):
            found[at] = _roles(transcripts[at], leads | known[at], everywhere)
    return found


def _roles(turns: Sequence[Turn], known: Roles, everywhere: Tallies) -> tuple[Roles, Roles]:
    if not (here := tallies([turns])):
        return {}, {}
    kinds = {who: known.get(who) or role_of(who) for who in here}
    roles = {who: kind if kind and kind in ROLES else PARTICIPANT for who, kind in kinds.items()}
    heard = {who: here[who] for who in here if roles[who] == PARTICIPANT}
    open_ = [who for who in heard if kinds[who] not in (PARTICIPANT, "person")]
    is_led, is_answered = INTERVIEWER in roles.values(), PARTICIPANT in map(role_of, heard)

    def record(who: str) -> Counter[str]:
        """`Speaker 1` is somebody else in each transcript, but a name is one person."""
        return here[who] if kinds[who] == "numbered" else everywhere[who]

    def asks(who: str) -> bool:
        """Everybody says `right?`, but an interviewer asks far more often for the words spent."""
        counts, rest = record(who), sum((heard[w] for w in heard if w != who), Counter[str]())
        # A numbered voice that says much may be two people whom the software mixed up.
        most = (
            (0.6 if is_led or kinds[who] == "numbered" else 0.9)
            * rest["size"]
            / max(rest["turns"], 1)
        )
        is_brief = counts["size"] <= max(most, 40) * counts["turns"]
        is_often = counts["questions"] >= max(counts["turns"] / 4, 2 - is_answered)
        return (
            is_brief
            and is_often
            and counts["questions"] * rest["size"] > 1.5 * rest["questions"] * counts["size"]
        )

    askers = sorted(filter(asks, open_), key=lambda who: -here[who]["questions"])
    exchanges = sum(counts["turns"] for counts in here.values())
    leading = [who for who in askers[:1] if 5 * here[who]["turns"] >= exchanges]
    assisting = [who for who in askers if is_answered and record(who) != here[who]]
    roles |= dict.fromkeys([] if is_led else leading + assisting, INTERVIEWER)

    doubts: dict[str, str] = {}
    names = [who for who in open_ if kinds[who] is None and roles[who] == PARTICIPANT]
    is_unled = set(roles.values()) == {PARTICIPANT} and not known.keys() & here.keys()
    if is_unled and names and len(heard) > 1 and exchanges >= 6:
        briefest = min(names, key=lambda who: here[who]["size"] / here[who]["turns"])
        doubts[briefest], roles[briefest] = "nobody clearly asks the questions", INTERVIEWER
    for who in names:
        if who == turns[0].speaker and here[who]["turns"] == 1 and exchanges > len(here) + 1:
            doubts[who], roles[who] = "it stands only once, at the top, as a note would", IGNORE
        elif is_led and who in leading:
            doubts[who], roles[who] = "it asks as an interviewer does", INTERVIEWER
        elif is_answered:
            doubts.setdefault(who, "it is not labelled as the participants are")
    return roles, doubts
