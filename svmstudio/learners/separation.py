"""Whether logistic regression without a penalty has a best fit (Albert and Anderson, 1984).

It has none if some straight rule puts no row on a wrong side, and any row clearly on its own.
A longer step in that direction then always loses less.
"""

import numpy as np

from svmstudio.core.arrays import Floats, Indices

# With this many coefficients the programme takes seconds, and its time grows far faster than they.
MOST_UNKNOWNS = 500
# On columns within ±1 and coefficients within ±1, a smaller lead is rounding.
_ROUNDING = 1e-7


def is_separated(points: Floats, labels: Indices, *, intercept: bool = True) -> bool:
    """By Konis's linear programme (2007), which takes up only the rows that object to its answer.

    `labels` count from 0, with none left out.
    """
    from scipy.optimize import linprog

    if intercept:
        points = np.column_stack([points - points.mean(axis=0), np.ones(len(points))])
    reach = np.abs(points).max(axis=0)
    points = points / np.where(reach > 0, reach, 1)
    classes = np.eye(labels.max() + 1)
    total_lead = ((len(classes) * classes[labels] - 1).T @ points).ravel()
    objections = np.empty((0, total_lead.size))
    while True:
        found = linprog(-total_lead, -objections, np.zeros(len(objections)), bounds=(-1, 1))
        scores = points @ found.x.reshape(len(classes), -1).T
        leads = scores[np.arange(len(labels)), labels, None] - scores
        if leads.max() < 100 * _ROUNDING:
            return False
        worst = leads.min(axis=1).argsort()[: 2 * total_lead.size]
        if not len(worst := worst[leads[worst].min(axis=1) < -10 * _ROUNDING]):
            return True
        against = classes[labels[worst]] - classes[leads[worst].argmin(axis=1)]
        added = against[:, :, None] * points[worst, None, :]
        objections = np.vstack([objections, added.reshape(len(worst), -1)])
