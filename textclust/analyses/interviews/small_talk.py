"""Telling greetings, introductions and place names from what an interview is about."""

import numpy as np

from textclust.algorithms.distances import sample, unit_rows
from textclust.text.coding.features import FeatureMatrix, Features, Space
from textclust.text.coding.scorer import Weights
from textclust.text.tagging import Tagger
from textclust.text.tokens import has_chinese

SENTENCES = """
Hello, good morning | Hi, nice to meet you | Thank you very much | Thanks for having me | Bye bye
You're welcome, have a nice day | It was a pleasure talking to you | Good luck with your study
Sure. My name is | Let me introduce myself | I am forty years old | I was born and raised in Ohio
I live near Leeds with my family | I have been in this job for six years | I moved here in 2015
Can you hear me? | Sorry, you were on mute | Can you see my screen? | Let me share my screen
Yes, it's fine to record | Could you repeat the question? | What do you mean by that?
That's a good question | Let me think for a second | Does that answer your question?
Yeah, yeah, exactly | Okay, all right | I don't know, I'm not sure | I guess so | Um, you know
I think that's all | Nothing else comes to mind | Does that make sense? | Something like that
大家好 | 各位老师下午好 | 尊敬的各位领导、各位来宾 | 谢谢大家 | 非常感谢主持人 | 再见
我叫 | 我先做一下自我介绍 | 我来自南京的一所学校 | 很高兴今天有机会和大家交流 | 我今年四十岁
下面有请下一位嘉宾发言 | 让我们掌声欢迎 | 我的分享就到这里 | 请大家批评指正 | 感谢您的精彩分享
能听到我说话吗 | 能看到屏幕吗 | 时间关系我就不多说了 | 本次会议到此结束 | 好的好的
对对对 | 我想一想
"""
PLACES = """
Chicago | Texas | London | Canada | Germany | India | Sydney | Denver | Tuesday | October
上海 | 广州 | 浙江 | 成都 | 星期二 | 十月份
"""
STRAY = 0.3
"""The likeness to one of `PLACES` from which a proper name is taken for another."""
RIDGE = 3.0
CONTRASTED = 600


def small_talk(texts: Features, space: Space) -> Weights:
    """Scores about 1 for a text that is nothing else, and 0 for the usual one."""
    made_up = space.rows(_suiting(SENTENCES, texts.wording.tolist())).meaning
    usual = texts.texts.meaning[sample(len(texts), CONTRASTED, 0)]
    rows = np.vstack([made_up, usual], dtype=float)
    gram = rows.T @ rows + RIDGE * np.eye(rows.shape[1])
    direction = np.linalg.solve(gram, made_up.sum(axis=0))
    direction /= max(float(np.median(made_up @ direction)), 1e-6)
    whole = np.r_[direction, np.zeros(texts.clauses.letters.shape[1])][:, None].astype(np.float32)
    return Weights(0 * whole, whole, np.zeros(1))


def are_places(
    keywords: list[str], rows: FeatureMatrix, space: Space, tagger: Tagger
) -> np.ndarray:
    """Which keywords merely name a place or a date. A capital alone may be a product's."""
    usual = rows.meaning.mean(axis=0)
    places = unit_rows(space.rows(_suiting(PLACES, keywords)).meaning - usual)
    likeness = np.sort(unit_rows(rows.meaning - usual) @ places.T, axis=1)[:, -2:].mean(axis=1)
    is_proper = [
        tagger.chinese.kind(word) == "place" if has_chinese(word) else word.istitle()
        for word in keywords
    ]
    return np.asarray((likeness > STRAY) & is_proper)


def _suiting(listing: str, texts: list[str]) -> list[str]:
    """Those in the languages of the texts."""
    languages = {*map(has_chinese, texts)}
    entries = map(str.strip, listing.strip().replace("\n", "|").split("|"))
    return [entry for entry in entries if has_chinese(entry) in languages]
