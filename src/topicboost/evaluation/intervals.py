"""The 95% interval of a share."""

from math import sqrt

Z_95 = 1.96


def wilson_interval(share: float, n: float) -> tuple[float, float]:
    """The Wilson score interval for a `share` observed among `n` independent trials."""
    if not n:
        return 0.0, 1.0
    pull = Z_95**2 / n
    centre = (share + pull / 2) / (1 + pull)
    radius = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return min(max(centre - radius, 0.0), share), max(min(centre + radius, 1.0), share)


def equivalent_trials(share: float, variance: float) -> float:
    """How many independent trials would give a `share` this `variance`.

    A share within reach of 0 or 1 is moved that far from it, or the count would fall to nothing there.
    """
    reach = min(Z_95 * sqrt(variance), 0.5)
    share = min(max(share, reach), 1 - reach)
    return share * (1 - share) / variance
