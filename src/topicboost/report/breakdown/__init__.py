"""Labels by the values of another column: over time for dates, and side by side for anything else."""

from topicboost.report.breakdown.dates import DateOrder
from topicboost.report.breakdown.periods import Period
from topicboost.report.breakdown.tally import Breakdown

__all__ = ["Breakdown", "DateOrder", "Period"]
