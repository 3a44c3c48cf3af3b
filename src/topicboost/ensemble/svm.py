"""A linear SVM (squared hinge, dual coordinate descent) that trusts each feature by its naive Bayes evidence.

Each lane minimises ½ Σ_f w_f² / s_f + Σ_i C_i max(0, 1 - y_i w·x_i)², where s_f grows with |log ratio|.
"""

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.folds import LOOK_AHEAD, Problems, Solution
from topicboost.parallel.compile import kernel
from topicboost.parallel.lanes import LANES, lane_rows, load, prefetch, splat, store, total

_EPOCHS = 5
_BIAS_SCALE = 0.1
_ROWS_PER_CALL = 20_000  # so that Ctrl-C gets its turn


def fit_margin(matrix: csr_array, problems: Problems, ratios: np.ndarray, seed: int) -> Solution:
    """Solve the problems. `ratios` is overwritten."""
    rows, positive, negative = problems
    scales = np.abs(ratios, out=ratios)
    scales += np.float32(0.1)
    scales *= np.sqrt(scales)
    curvature = lane_rows(len(positive), LANES)
    _curvature(matrix.indptr, matrix.indices, matrix.data, rows, scales, curvature)
    taught = (positive + negative) > 0
    # Rows keep a mean squared norm of 1, so that one cost suits every corpus.
    mean = np.einsum("il,il->l", curvature, taught, dtype=np.float64) / taught.sum(axis=0).clip(min=1)
    unit = (1 / np.where(mean > 0, mean, 1)).astype(np.float32)
    # A rare label's few documents weigh more, or the cheapest answer would be never to give it.
    boost = ((negative.sum(axis=0) + 1) / (positive.sum(axis=0) + 1)).clip(min=1) ** np.float32(0.25)
    signs = np.sign(positive - negative)
    slack = 0.5 / (positive * boost + negative).clip(min=1e-30)
    curvature = curvature * unit + np.float32(_BIAS_SCALE) + slack
    weights, duals, bias = (
        lane_rows(matrix.shape[1], LANES),
        np.zeros_like(signs),
        np.zeros(LANES, np.float32),
    )
    bias[:] = signs.sum(axis=0) / taught.sum(axis=0).clip(min=1)  # Or the first epochs go on finding it.
    random = np.random.default_rng(seed)
    for _ in range(_EPOCHS):
        for order in np.array_split(random.permutation(rows), len(rows) // _ROWS_PER_CALL + 1):
            _descend(
                *(matrix.indptr, matrix.indices, matrix.data, order),
                *(signs, slack, curvature, scales, unit, duals, weights, bias),
            )
    return weights, bias


@kernel
def _curvature(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    rows: np.ndarray,
    scales: np.ndarray,
    curvature: np.ndarray,
) -> None:
    """Σ_f s_f x_if² for each row."""
    for row in rows:
        sums = splat(0)
        for cell in range(indptr[row], indptr[row + 1]):
            prefetch(scales, indices[min(cell + LOOK_AHEAD, len(indices) - 1)] * LANES)
            sums = sums + splat(data[cell] * data[cell]) * load(scales, indices[cell] * LANES)
        store(curvature, row * LANES, sums)


@kernel
def _descend(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    order: np.ndarray,
    signs: np.ndarray,
    slack: np.ndarray,
    curvature: np.ndarray,
    scales: np.ndarray,
    unit: np.ndarray,
    duals: np.ndarray,
    weights: np.ndarray,
    bias: np.ndarray,
) -> None:
    """For each row in turn: a ← max(0, a + (1 - y w·x - slack a) / curvature), and w ← w + Δa y s x."""
    for row in order:
        at, start, end = row * LANES, indptr[row], indptr[row + 1]
        score = load(bias, 0)
        for cell in range(start, end):
            prefetch(weights, indices[min(cell + LOOK_AHEAD, end - 1)] * LANES)
            score = score + splat(data[cell]) * load(weights, indices[cell] * LANES)
        sign, dual = load(signs, at), load(duals, at)
        gradient = sign * (sign - score) - load(slack, at) * dual
        moved = max(dual + gradient / load(curvature, at), splat(0))
        change = (moved - dual) * sign
        if total(change * change) > 1e-6:
            store(duals, at, moved)
            store(bias, 0, load(bias, 0) + change * splat(_BIAS_SCALE))
            change = change * load(unit, 0)
            for cell in range(start, end):
                prefetch(scales, indices[min(cell + LOOK_AHEAD, end - 1)] * LANES)
                feature = indices[cell] * LANES
                step = splat(data[cell]) * change * load(scales, feature)
                store(weights, feature, load(weights, feature) + step)
