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
