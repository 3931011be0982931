"""Which column of a log says who acted, when, and what they did."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from textclust.codes import matching
from textclust.errors import InputError
from textclust.readers.sheet import Sheet
from textclust.wording import quoted

# The likeliest name first, in any spelling. Moodle's come in English, Spanish, Italian, Chinese,
# German, French, Portuguese and Dutch.
USER = (
    "user id|student id|id student|learner id|uid|user full name|nombre completo del usuario"
    "|nome completo dell'utente|nome completo utente|用户全名|用戶全名|vollständiger name"
    "|nom complet de l'utilisateur|user|user name|student|learner|actor|sender|author|teacher"
    "|teacher id|participant|person|usuario|utente|studente|用户|用户id|用户名|学号|full name"
    "|student name|nombre completo|nome completo|volledige naam|volledige naam gebruiker|usuário"
    "|姓名|email|email address|user email|student email|name"
)
GIVEN_NAME = "first name|given name|forename|name|nombre|nome|vorname|prénom|voornaam"
SURNAME = (
    "last name|surname|family name|apellidos|apellido|apellido(s)|cognome|nachname|nom|sobrenome"
    "|achternaam"
)
DESCRIPTION = (
    "description|descripción|descrizione|描述|说明|說明|beschreibung|descrição|beschrijving"
)
_TIME = (
    "timestamp|time|date time|time created|created at|event time|hora|data/ora|ora|时间|時間|zeit"
    "|heure|tijd|fecha y hora|data e ora|when|ts|date|day|fecha|data|日期|datum"
)
_DATE = "date|day|fecha|data|日期|datum"
_EVENT = (
    "event name|nombre evento|nombre del evento|evento|nome evento|nome dell'evento|事件名称"
    "|事件名稱|活动名称|ereignisname|nom de l'événement|nome do evento|gebeurtenisnaam"
    "|event|event type|action|verb|activity type"
    "|activity|acción|azione|事件|行为|操作|type|kind|category|parent category|id site|resource"
    "|page"
)
_COMPONENT = "component|componente|组件|組件|元件|komponente|composant"
_COUNT = (
    "sum click|clicks|count|event count|events|n events|hits|views|page views|visits|view count"
    "|click count|number of events|number of clicks|number of views|frequency|次数|点击次数"
    "|访问次数|浏览次数"
)
_SMALL = r"^-?\d{1,4}([.,]\d+)?$"
_RECEIVER = "receiver|recipient|owner"
HEADER_WORDS = "|".join([USER, DESCRIPTION, _TIME, _EVENT, _COMPONENT, _COUNT]).split("|")

DESCRIBED_USER = r"(?i)(?:user|usuario|utente) (?:with|con) (?:the )?id \W?([1-9]\d*)"
"""How Moodle's descriptions name the user, for exports whose names have been removed."""
NOBODY = frozenset({"", "-", "–", "—", "n/a", "null", "nan", "#n/a"})
SKIPPED = "a user who was to be skipped"
ROLES = dict.fromkeys(["who", "surname", "day", "moment", "component", "event", "receiver"], "") | {
    "amount": "1"
}
"""What a log's columns may be, and the text that stands in for a column that it lacks."""


@dataclass(frozen=True)
class Chosen:
    """The columns that the user named."""

    user: str | None = None
    time: str | None = None
    event: str | None = None
    count: str | None = None


def recognise(sheet: Sheet, chosen: Chosen) -> dict[str, str]:
    """The column for each of the `ROLES` that the log has."""
    # A column of small numbers that is called "time" is a duration, if another has the dates.
    times = _TIME.split("|")
    dated = [name for name in times if (c := sheet.match([name])) and not _most(sheet, c, _SMALL)]
    moment = sheet.find(dated or times, chosen=chosen.time, option="time", required=True)
    who, surname = _user(sheet, chosen.user)
    found = {
        "who": who,
        "surname": surname,
        "moment": moment,
        "event": sheet.find(_EVENT.split("|"), chosen=chosen.event, option="event"),
        "amount": sheet.find(_COUNT.split("|"), chosen=chosen.count, option="count"),
        "receiver": sheet.find(_RECEIVER.split("|")),
    }
    if found["event"] and found["event"] == sheet.match(_EVENT.split("|")):
        found["component"] = sheet.find(_COMPONENT.split("|"))
    if moment and _most(sheet, moment, r"^\d\d?:\d\d"):
        found["day"] = sheet.find(
            [name for name in _DATE.split("|") if sheet.match([name]) != moment]
        )
    if who and moment:
        is_moodle = found.get("component") is not None
        sheet.recognised(
            "Moodle log" if is_moodle else "counts" if found["amount"] else "event log"
        )
    return {role: column for role, column in found.items() if column}


def is_described(sheet: Sheet, column: str) -> bool:
    return _most(sheet, column, DESCRIBED_USER)


def skipped_users(named: Sequence[str], users: Iterable[str]) -> list[str]:
    """The input's own spelling of the users to leave out."""
    found = matching(named, users) if named else {}
    if unknown := [name for name in named if name not in found]:
        raise InputError(f"There is no user {quoted(unknown, last='or')}.", option="skip_users")
    return list(found.values())


def _user(sheet: Sheet, chosen: str | None) -> tuple[str | None, str | None]:
    """The user's column and, if that has only given names, the column of surnames."""
    aliases = [*USER.split("|"), "login"]
    named, description = sheet.match(aliases), sheet.match(DESCRIPTION.split("|"))
    if description and not chosen and is_described(sheet, description):
        names = set(sheet.distinct(named)) - NOBODY if named else set()
        ids = set(sheet.cells[description].str.extract(DESCRIBED_USER)[0].dropna())
        # One name, such as "Anonymous", may stand for everybody.
        if not names or len(names) == 1 < len(ids):
            return sheet.find([description], option="user"), None
    given, surname = sheet.match(GIVEN_NAME.split("|")), sheet.match(SURNAME.split("|"))
    if given and surname and (sheet.match([chosen]) if chosen else named or given) == given:
        return sheet.find([given], option="user"), sheet.find([surname], role="user")
    return sheet.find(aliases, chosen=chosen, option="user", required=True), None


def _most(sheet: Sheet, column: str, pattern: str) -> bool:
    values = sheet.distinct(column)[:500]
    return 2 * sum(bool(re.search(pattern, value)) for value in values) > len(values)
