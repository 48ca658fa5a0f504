"""The probability of each pin count for one ball, given one parameter: `skill`.

`skill` is in standard deviations from the typical bowler. docs/arguments.md describes the fit.
"""

import math
from typing import NamedTuple


class Coefficient(NamedTuple):
    """A linear function of skill."""

    intercept: float
    slope: float

    def evaluate(self, skill: float) -> float:
        return self.intercept + self.slope * skill


class BallModel(NamedTuple):
    """The log-weights of a ball's outcomes."""

    clear: Coefficient  # every standing pin falls
    miss: Coefficient  # no pin falls
    per_pin_left: Coefficient  # any other outcome, multiplied by the number of pins left standing

    def compute_probabilities(self, skill: float, standing: int) -> list[float]:
        """Return the probabilities of knocking down 0 to `standing` pins."""
        partial_log_weights = [self.per_pin_left.evaluate(skill) * (standing - pins) for pins in range(1, standing)]
        weights = list(map(math.exp, [self.miss.evaluate(skill), *partial_log_weights, self.clear.evaluate(skill)]))
        total_weight = sum(weights)
        return [weight / total_weight for weight in weights]


FIRST_BALL = BallModel(Coefficient(-0.699, 0.145), Coefficient(-1.433, -1.47), Coefficient(-0.265, -0.1))
SECOND_BALL = BallModel(Coefficient(-0.312, 0.115), Coefficient(0.177, -0.545), Coefficient(-0.184, -0.049))
