"""An approximation of the COPUS Analyzer's seven profiles, by Gaussian naive Bayes.

The figures are each profile's size, means and standard deviations among the 2,008 sessions of
Stains et al. (2018).
"""

import numpy as np

from textclust.algorithms.groups import UNASSIGNED

CODES = (
    "Student.CG",
    "Student.WG",
    "Student.OG",
    "Student.SQ",
    "Instructor.Lec",
    "Instructor.PQ",
    "Instructor.CQ",
    "Instructor.1o1",
)
STYLES = ("didactic", "interactive", "student-centred")
STYLE_OF = np.array([0, 0, 1, 1, 2, 2, 2])
SIZES = np.array([753, 353, 268, 273, 85, 157, 119])
MEANS = np.array(
    [
        [0.0, 0.0, 0.0, 9.67, 88.77, 22.28, 0.0, 0.0],
        [13.48, 0.0, 0.0, 8.86, 84.45, 20.28, 20.42, 0.01],
        [0.03, 0.03, 21.28, 14.36, 67.11, 31.98, 0.03, 8.18],
        [22.69, 0.01, 9.81, 8.92, 62.59, 29.95, 30.55, 3.79],
        [8.54, 22.02, 0.07, 8.05, 49.86, 21.13, 22.03, 20.54],
        [0.01, 40.15, 0.3, 10.99, 49.02, 23.34, 0.02, 21.58],
        [17.59, 14.82, 15.44, 14.79, 56.54, 34.75, 22.26, 15.9],
    ]
)
DEVIATIONS = np.array(
    [
        [0.0, 0.0, 0.0, 11.69, 19.66, 22.25, 0.0, 0.0],
        [12.21, 0.0, 0.0, 9.76, 14.8, 18.3, 13.77, 0.14],
        [0.3, 0.27, 24.56, 14.5, 28.13, 21.75, 0.3, 15.49],
        [20.38, 0.14, 10.7, 10.0, 30.31, 19.82, 19.68, 5.02],
        [9.41, 20.63, 0.47, 8.0, 23.04, 13.85, 13.19, 21.75],
        [0.16, 29.5, 1.08, 13.64, 31.92, 20.98, 0.19, 27.86],
        [20.54, 17.6, 18.5, 16.28, 26.52, 23.48, 21.78, 19.84],
    ]
)
LEAST_VARIANCE = 0.01
"""Added to each, since some profiles never have some codes."""

METHOD = (
    "The seven profiles of the COPUS Analyzer were approximated by Gaussian naive Bayes on its "
    "eight codes, fitted to the sessions of Stains et al. (2018)."
)
REFERENCE = (
    "Stains, M., Harshman, J., Barker, M. K., et al. (2018). Anatomy of STEM teaching in North "
    "American universities. Science, 359(6383), 1468-1470."
)


def profiles(
    rows: np.ndarray,
    sizes: np.ndarray = SIZES,
    means: np.ndarray = MEANS,
    deviations: np.ndarray = DEVIATIONS,
) -> np.ndarray:
    """The likeliest profile, from 0, of rows of percentages. `UNASSIGNED` if a code is missing."""
    variances = deviations**2 + LEAST_VARIANCE
    misfit = ((rows[:, None] - means) ** 2 / variances + np.log(variances)).sum(axis=2)
    likeliest = (np.log(sizes) - misfit / 2).argmax(axis=1)
    return np.where(np.isnan(rows).any(axis=1), UNASSIGNED, likeliest)
