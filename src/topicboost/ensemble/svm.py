"""A linear SVM (squared hinge, dual coordinate descent) that trusts each feature by its naive Bayes ratio.

Each lane minimises ½ Σ_f w_f² / s_f + Σ_i C_i max(0, 1 - y_i w·x_i)², where s_f grows with |log ratio|.
"""

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.one_vs_rest import LOOK_AHEAD, Problems
from topicboost.parallel.compile import kernel
from topicboost.parallel.lanes import LANES, lane_rows, load, prefetch, splat, store, total

_EPOCHS = 5  # Three times as many change accuracy by less than a tenth of a point.
_BIAS_SCALE = 0.1  # The bias is a feature that every row has, with this s_f.
_ROWS_PER_CALL = 20_000  # so that Ctrl-C gets its turn


def word_scales(ratios: np.ndarray) -> np.ndarray:
    """s_f = (|log ratio| + 0.1)^1.5, in place of `ratios`."""
    scales = np.abs(ratios, out=ratios)
    scales += np.float32(0.1)
    scales *= np.sqrt(scales)
    return scales


def character_scales(ratios: np.ndarray) -> np.ndarray:
    """s_f = (|log ratio| + 0.3)^0.75, which is flatter, as overlapping n-grams repeat each other's ratios."""
    scales = np.abs(ratios, out=ratios)
    scales += np.float32(0.3)
    np.sqrt(scales, out=scales)
    scales *= np.sqrt(scales)
    return scales


def equal_scales(n_features: int) -> np.ndarray:
    """s_f = 1, for features that are not counts."""
    scales = lane_rows(n_features, LANES)
    scales[:] = 1
    return scales


def fit_svm(
    matrix: csr_array,
    problems: Problems,
    scales: np.ndarray,
    seed: int,
    cost: float = 1,
    balance: float = 0.25,
) -> tuple[np.ndarray, np.ndarray]:
    """The (features, 16) weights and (16,) bias that solve the problems, given each feature's s_f.

    C_i is `cost` times the row's weight. A label's own rows weigh more, by the power `balance` of the odds
    against it, or a rare label would never be given.
    """
    rows, positive, negative = problems
    cells = matrix.indptr, matrix.indices, matrix.data
    curvature = lane_rows(len(positive), LANES)
    _curvature(*cells, rows, scales, curvature)
    weights = positive + negative
    positive_total, negative_total = (np.einsum("il->l", side) for side in (positive, negative))
    weight_total = (positive_total + negative_total).clip(min=1e-9)
    # Rows keep a mean squared norm of 1, so that one cost suits every corpus.
    mean_square = np.einsum("il,il->l", curvature, weights) / weight_total
    unit = 1 / np.where(mean_square > 0, mean_square, np.float32(1))
    boost = ((negative_total + 1) / (positive_total + 1)).clip(min=1) ** np.float32(balance)
    signs = np.sign(positive - negative)
    slack = np.float32(0.5 / cost) / (positive * boost + negative).clip(min=1e-30)
    curvature = curvature * unit + np.float32(_BIAS_SCALE) + slack
    coefficients, duals = lane_rows(matrix.shape[1], LANES), np.zeros_like(signs)
    bias = (positive_total - negative_total) / weight_total  # Or the first epochs go on finding it.
    random = np.random.default_rng(seed)
    for _ in range(_EPOCHS):
        for order in np.array_split(random.permutation(rows), len(rows) // _ROWS_PER_CALL + 1):
            _descend(*cells, order, signs, slack, curvature, scales, unit, duals, coefficients, bias)
    return coefficients, bias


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
    for turn, row in enumerate(order):
        at, start, end = row * LANES, indptr[row], indptr[row + 1]
        # Rows come in a random order, so the processor cannot guess which memory is next.
        following, later = order[min(turn + 1, len(order) - 1)], order[min(turn + 2, len(order) - 1)]
        for by_row in (signs, slack, curvature, duals):
            prefetch(by_row, later * LANES)
        for cell in range(indptr[later], min(indptr[later + 1], indptr[later] + 4 * LOOK_AHEAD), LANES):
            prefetch(indices, cell)
            prefetch(data, cell)
        reach, last = min(LOOK_AHEAD, end - start), len(indices) - 1
        score = load(bias, 0)
        for cell in range(start, end):
            ahead = cell + reach if cell + reach < end else min(indptr[following] + cell + reach - end, last)
            prefetch(weights, indices[np.uint64(ahead)] * LANES)
            score = score + splat(data[np.uint64(cell)]) * load(weights, indices[np.uint64(cell)] * LANES)
        sign, dual = load(signs, at), load(duals, at)
        gradient = sign * (sign - score) - load(slack, at) * dual
        moved = max(dual + gradient / load(curvature, at), splat(0))
        change = (moved - dual) * sign
        if total(change * change) > 1e-6:
            store(duals, at, moved)
            store(bias, 0, load(bias, 0) + change * splat(_BIAS_SCALE))
            change = change * load(unit, 0)
            for cell in range(start, end):
                prefetch(scales, indices[np.uint64(min(cell + LOOK_AHEAD, end - 1))] * LANES)
                feature = indices[np.uint64(cell)] * LANES
                step = splat(data[np.uint64(cell)]) * change * load(scales, feature)
                store(weights, feature, load(weights, feature) + step)
