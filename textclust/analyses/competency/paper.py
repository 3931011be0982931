"""The paper's network, which is the default."""

import numpy as np

from textclust.algorithms.bayes.network import Network, Node

REFERENCE = (
    "Evaluating teaching competency in a 3D e-learning environment using a small-scale Bayesian "
    "network (the source of the default network and of the fit by ranking)."
)
LEVEL = "competency"
LEVELS = ("high", "moderate", "low")

NETWORK = Network(
    [
        Node(LEVEL, LEVELS, (), np.array([0.2, 0.6, 0.2])),
        Node(
            "lecturing",
            ("experienced", "inexperienced"),
            (LEVEL,),
            np.array([[0.9, 0.1], [0.5, 0.5], [0.1, 0.9]]),
        ),
        Node(
            "interaction",
            LEVELS,
            (LEVEL,),
            np.array([[0.9, 0.08, 0.02], [0.15, 0.6, 0.25], [0.02, 0.18, 0.8]]),
        ),
        Node("management", ("normative", "coercive", "remunerative", "retreatism"), (LEVEL,)),
        Node("structuring", ("well", "poorly"), ("lecturing",)),
        Node("contextualization", ("relevant", "irrelevant"), ("lecturing",)),
        Node("aids", ("relevant", "irrelevant"), ("lecturing",)),
        Node("gesturing", ("meaningful", "nonmeaningful"), ("lecturing",)),
        Node("answering", ("timely", "delayed"), ("interaction",)),
        Node("checking", ("well", "poorly"), ("interaction",)),
    ]
)

SOURCES = {
    (LEVEL, ()): "the paper",
    ("lecturing", ("high",)): "the paper",
    ("lecturing", ("moderate",)): "the paper",
    ("lecturing", ("low",)): "textclust's default",
    ("interaction", ("high",)): "90% is the paper's; the rest is textclust's default",
    ("interaction", ("moderate",)): "textclust's split of the paper's 75% who interact well",
    ("interaction", ("low",)): "textclust's default",
}
"""Where each given row comes from: the paper's text states only some of its experts' figures."""

LONG_NAMES = {
    LEVEL: ("teaching competency",),
    "interaction": ("interaction with students",),
    "management": ("classroom management",),
    "structuring": ("content structuring", "structure"),
    "contextualization": ("contextualisation", "context"),
    "aids": ("lecture aids", "lecturing aids"),
    "gesturing": ("gestures", "gesture"),
    "answering": ("answering questions",),
    "checking": ("checking on students", "checking understanding"),
}
"""Other words for the nodes, most of them the paper's own."""

LONG_STATES = {
    "structuring": {"well structured": "well", "poorly structured": "poorly", "poor": "poorly"},
    "checking": {"well engaged": "well", "poorly engaged": "poorly", "poor": "poorly"},
    "answering": {
        "timely response": "timely",
        "delayed/no response": "delayed",
        "delayed response": "delayed",
        "no response": "delayed",
    },
    "interaction": {"medium": "moderate"},
    LEVEL: {"medium": "moderate"},
}
