"""What some work is likely to take in calls, dollars and time, if its drafts agree and if not."""

from judging.estimates.counting import (
    estimate_calibration,
    estimate_evaluation,
    estimate_runs,
    price_warning,
)
from judging.estimates.experience import align_depths
from judging.estimates.figures import Estimate, Figures, warn_of_prices

__all__ = [
    "Estimate",
    "Figures",
    "align_depths",
    "estimate_calibration",
    "estimate_evaluation",
    "estimate_runs",
    "price_warning",
    "warn_of_prices",
]
