"""Answers that only say that there is nothing to say."""

import re

from textclust.codes import folded

_NOTHING = re.compile(
    r"(no|nope)?(name|nan?|no|none|nil|null|nope|ok|x+|notapplicable|notreally|skip|"
    r"(nothing|none)(else|really|much|inparticular|(comes|springs)tomind|(that)?icanthinkof)?(to(add|say))?|"
    r"(ihave)?no(further|other|more|additional)?(comments?|suggestions?|remarks?|feedback|answer))?"
    r"(atthistime|atthemoment|sofar|thanks|thankyou)??"
    r"|nessun[oa]?(commento)?|niente"
    r"|(暂时?)?(无|没有?)(什么|其他)?(意见|建议|想说的|补充)?了?|空|跳过|略"
)


def says_nothing(text: str) -> bool:
    """True for `No comment`, `n/a`, `-`, `暂无`, a masked name alone, and their like."""
    key = folded(text) if len(text) < 60 else "?"
    return key not in ("thanks", "thankyou") and bool(_NOTHING.fullmatch(key))
