"""What was run, for a paper's methods section."""

from dataclasses import replace

from textclust.algorithms.neighbours import NEIGHBOURS
from textclust.analyses.interviews.coding import Coding
from textclust.analyses.interviews.grouping import THEME_KEYWORDS, Themes, shown
from textclust.analyses.interviews.guidance import Guidance
from textclust.analyses.interviews.material import Material
from textclust.analyses.interviews.options import ThemeOptions
from textclust.analyses.interviews.vocabulary import Vocabulary
from textclust.wording import counted, listed

REFERENCES = {
    "Ester et al., 1996": "Ester, M., Kriegel, H.-P., Sander, J., & Xu, X. (1996). A density-based "
    "algorithm for discovering clusters in large spatial databases with noise. Proceedings of "
    "KDD-96, 226-231.",
    "Mikolov et al., 2013": "Mikolov, T., Chen, K., Corrado, G., & Dean, J. (2013). Efficient "
    "estimation of word representations in vector space. arXiv:1301.3781.",
    "sentence-transformers/": "Reimers, N., & Gurevych, I. (2019). Sentence-BERT: Sentence "
    "embeddings using Siamese BERT-networks. Proceedings of EMNLP-IJCNLP 2019, 3982-3992.",
    "Zhou et al., 2004": "Zhou, D., Bousquet, O., Lal, T. N., Weston, J., & Schölkopf, B. (2004). "
    "Learning with local and global consistency. Advances in Neural Information Processing "
    "Systems 16, 321-328.",
}


def methods(
    material: Material, vocabulary: Vocabulary, themes: Themes, options: ThemeOptions
) -> list[str]:
    keywords = counted(len(vocabulary.keywords), "keyword")
    texts = counted(len(material.interviews), "text")
    if material.keywords:
        sentences = [f"The analysis took {keywords} as given."]
    else:
        sentences = [
            f"From {texts}, {keywords} were taken: the noun phrases and compounds that were most "
            "used, weighted by their rarity in everyday language."
        ]
    sentences.append(f"Keywords were represented by {themes.source}.")
    if themes.refit is None:
        sentences.append("Each went with the theme whose passages used it most beyond chance.")
    elif len(vocabulary.themes) < len(vocabulary.keywords):
        sentences.append(_clustering(options))
        if not (material.keywords or vocabulary.themes or options.k or options.clusterer):
            sentences.append(f"There was at least one group for every {THEME_KEYWORDS} keywords.")
    if vocabulary.themes:
        sentences.append(
            f"A codebook fixed the themes of {counted(len(vocabulary.themes), 'keyword')}, and "
            "guided any others by label spreading (Zhou et al., 2004)."
        )
    return sentences


def coding_methods(material: Material, coding: Coding, guidance: Guidance) -> list[str]:
    texts, examples = counted(len(material.interviews), "text"), len(guidance.examples.codes)
    steps = {
        "They were coded by a coder that an earlier run had saved.": guidance.start,
        "Each was compared with the codebook's descriptions.": guidance.codes,
        "Each was given every theme to whose name, keywords and clearest passages it was near in "
        "meaning. Small talk, stray keywords and groups that no phrase fitted were set "
        "aside.": coding.themes.refit,
        f"The coder learnt from {counted(examples, 'text')} coded by the user, by kernel ridge "
        "regression.": examples,
    }
    space = coding.fitted.coder.space
    return [
        f"The {texts} were cut into {counted(len(material.passages), 'passage')}.",
        replace(space, model=shown(space.model)).method,
        *(sentence for sentence, holds in steps.items() if holds),
    ]


def references(sentences: list[str]) -> list[str]:
    return [full for mark, full in REFERENCES.items() if mark in " ".join(sentences)]


def _clustering(options: ThemeOptions) -> str:
    if options.clusterer is not None:
        return f"They were grouped by {type(options.clusterer).__name__}."
    chosen = options.model_dump(
        include={"k", "eps", "min_samples", "dimensions"}, exclude_none=True
    )
    settings = listed(f"{name} = {value:g}" for name, value in chosen.items())
    method = "They were grouped by DB-Kmeans, that is k-means from the centres that DBSCAN (Ester "
    method += "et al., 1996) finds"
    if options.eps is None:
        method += " at many settings and from those of Ward's method"
    if options.eps is None and options.dimensions is None:
        method += (
            f", on the graph of each keyword's {NEIGHBOURS} nearest neighbours, keeping, among the "
            "results of about the highest modularity, the one with the fewest themes whose "
            "silhouette was within one standard error of the best"
        )
    return f"{method}, with {settings}." if settings else f"{method}."
