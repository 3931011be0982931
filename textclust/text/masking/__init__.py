"""Keeping people out of the outputs: their names, ids and contact details."""

from textclust.text.masking.labels import names_in_label
from textclust.text.masking.listed import names_and_ids
from textclust.text.masking.masker import Masked, Masker

__all__ = ["Masked", "Masker", "names_and_ids", "names_in_label"]
