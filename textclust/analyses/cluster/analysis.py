"""Read a table, group its rows by distances or as latent classes, and score the groups."""

from dataclasses import replace

import numpy as np

from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.portraits import overview
from textclust.analyses.cluster.reading import Input, read_input
from textclust.analyses.cluster.scales import with_scales
from textclust.analyses.cluster.table import in_order_of_id
from textclust.errors import InputError
from textclust.findings.grouping import Known
from textclust.readers.tables import TableReader
from textclust.result import Result
from textclust.wording import flag

OF_MODELS = ("ordered", "direct_effects", "bootstrap", "variances", "errors")
OF_CLASSES = ("weights", "covariates", "three_step", "outcomes")
OF_FITTING = ("k", "columns", "scales", "reverse", *OF_MODELS)


def read(options: ClusterOptions, reader: TableReader) -> Input:
    latent = "needs --method lca or lpa"
    rules = [
        (("eps", "min_samples"), options.method != "dbkmeans", "needs --method dbkmeans"),
        (OF_FITTING, options.saved_model is not None, "is settled by --saved-model"),
        (OF_MODELS, not options.is_latent, latent),
        (OF_CLASSES, not options.is_latent and options.saved_model is None, latent),
        (("reverse",), not options.scales, "needs --scales"),
        (("item_range",), not options.scales and options.saved_model is None, "needs --scales"),
    ]
    for names, is_barred, reason in rules:
        for name in names:
            value = getattr(options, name)
            if is_barred and value and value != ClusterOptions.model_fields[name].default:
                raise InputError(f"{flag(name)} {reason}.", option=name)
    return read_input(options, reader)


def analyse(data: Input, options: ClusterOptions, known: Known) -> Result:
    if data.model:
        from textclust.analyses.cluster.by_saved_model import assign

        result = assign(data, data.model, options, known)
    elif options.is_latent:
        from textclust.analyses.cluster import by_classes

        result = by_classes.group(data, options, known)
    else:
        from textclust.analyses.cluster import by_numbers

        result = by_numbers.group(data.table, options, known)
    weights = np.ones(len(data.items)) if data.weights is None else data.weights
    result = with_scales(result, data.recipe.scales, data.items, weights, options.min_people)
    return in_order_of_id(replace(result, summary=(overview(result), *result.summary)))
