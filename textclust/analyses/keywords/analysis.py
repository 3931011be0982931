"""The analysis of interviews from its second step on: the keywords are given."""

from textclust.analyses.interviews.analysis import themed
from textclust.analyses.interviews.guidance import Guidance
from textclust.analyses.interviews.material import Material, read_material
from textclust.analyses.interviews.vocabulary import find_vocabulary
from textclust.analyses.keywords.options import KeywordsOptions
from textclust.errors import InputError
from textclust.findings.grouping import Known
from textclust.readers.tables import TableReader
from textclust.result import Result
from textclust.text.models import NO_MODEL


def read(options: KeywordsOptions, reader: TableReader) -> Material:
    if not options.files:
        raise InputError("Give the file of keywords.", option="files")
    has_own = options.vectors is not None or options.word2vec is not None
    if options.model == NO_MODEL and not options.corpus and not has_own:
        raise InputError(
            "With --model none the themes are learnt from texts. Give them as --corpus.",
            option="corpus",
        )
    return read_material(options, reader, texts="corpus", keywords="files")


def analyse(material: Material, options: KeywordsOptions, known: Known) -> Result:
    return themed(material, find_vocabulary(material, None), options, known, Guidance())
