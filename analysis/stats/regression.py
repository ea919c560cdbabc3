"""Linear regression serves both the control variates and the keep models."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def ridge_fit(gram: Floats, cross: Floats, ridge: float | Floats) -> Floats:
    """Return a regression's weights from its sums of products. `ridge` pulls each towards zero."""
    return np.asarray(np.linalg.solve(gram + ridge * np.eye(len(gram)), cross), float)


def control_coefficients(controls: Floats, results: Floats) -> Floats:
    """Return the coefficients of `controls[sample, control]`, which have mean zero."""
    return np.asarray(np.linalg.lstsq(controls, results, rcond=None)[0], float)
