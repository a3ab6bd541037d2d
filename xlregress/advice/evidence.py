"""The results that several checks share, and which of two causes explains a fault better."""

import math
from dataclasses import dataclass, replace

import numpy as np

from xlregress.advice import alternatives
from xlregress.advice.alternatives import Change
from xlregress.advice.finding import SIGNIFICANT, STRICT, Context
from xlregress.advice.misfit import is_in_doubt, misfit_of
from xlregress.advice.notes import is_reweighted
from xlregress.advice.residuals import Residuals, sets_slope_alone
from xlregress.advice.scatter import Scatter, examine_scatter
from xlregress.cells.fitted_data import FittedData
from xlregress.core.calibration.linearity import variance_ratio
from xlregress.core.lazy import cached_property
from xlregress.core.nonlinear.fit import FittedParameter, NonlinearFit
from xlregress.core.numbers import Mask

# An L-skewness of 0.1 is a skewness of about 0.6. Less does little harm.
_LEAST_SKEW = 0.1
# Where the two are close, checking a record is the safer step: a wrong model would hide the slip.
_BENEFIT_OF_THE_DOUBT = 2
_PRICE_OF_A_SLIP = 6
_NEARLY_FREE = 0.05


@dataclass
class Evidence:
    """Each result is worked out when a check first asks for it."""

    fit: FittedData
    context: Context
    seeks_changes: bool = True

    def name_rows(self, chosen: Mask) -> str:
        """The rows of these pairs in the fit, in words."""
        pairs = self.fit.pairs
        return pairs.name_rows(pairs.rows[pairs.used][chosen])

    # Single points

    @cached_property
    def lone_outliers(self) -> Mask:
        """The pairs whose own studentized residuals make them outliers."""
        influence = self.fit.model.influence
        return np.abs(influence.studentized) > influence.outlier_threshold(SIGNIFICANT)

    @cached_property
    def outliers(self) -> Mask:
        """The same, with those that hide each other."""
        if self.fit.curve.df < 5 or self.fit.curve.perfect:
            return self.lone_outliers
        group, p = Residuals.of(self.fit.curve).outlying_group(SIGNIFICANT)
        is_found = group.sum() > 1 and p <= STRICT and (group & ~self.lone_outliers).any()
        return group if is_found else self.lone_outliers

    @cached_property
    def unchecked(self) -> Mask:
        """The pairs that steer the curve with no others near enough to check them."""
        curve = self.fit.curve
        found: Mask = curve.one_minus_leverage == 0
        if self.fit.form.order is None:  # on a plateau, the other points check a far one
            return found | (sets_slope_alone(curve) & (curve.one_minus_leverage < _NEARLY_FREE))
        return found | sets_slope_alone(curve) if self.fit.form.order else found

    @cached_property
    def suspects(self) -> Mask:
        return self.outliers | self.unchecked

    @cached_property
    def without_suspects(self) -> FittedData | None:
        if not self.suspects.any():
            return None
        pairs, left_out = self.fit.pairs, np.zeros(len(self.fit.pairs.x), dtype=bool)
        left_out[pairs.used] = self.suspects
        return alternatives.attempt(pairs.excluding(left_out), self.fit.form)

    @cached_property
    def gain_without_suspects(self) -> float:
        """What the score would fall by, if each suspect had a parameter to itself."""
        curve, rest = self.fit.curve, self.without_suspects
        if rest is None:
            return -math.inf
        price = self.suspects.sum() * alternatives.price(curve.n, range(curve.p + 1, curve.p + 2))
        return float(
            -2 * curve.n * np.log(rest.curve.residual_length / curve.residual_length) - price
        )

    # The scatter

    @cached_property
    def scatter(self) -> Scatter:
        return examine_scatter(self.fit.model)

    @cached_property
    def scatter_is_unequal(self) -> bool:
        """Whether it is, and not just through an outlier at one end."""
        model, curve, rest = self.fit.model, self.fit.curve, self.without_suspects
        ends_differ = model.has_equal_weights and variance_ratio(model).p <= STRICT / 2
        if not (self.scatter.is_unequal or ends_differ):
            return False
        if rest is None or not self.outliers.any():
            return True
        if rest.curve.perfect:
            return False
        # The rival account: the outliers share a larger scatter. Each further slip is less likely.
        residuals, found = Residuals.of(curve), self.outliers
        sizes = np.sqrt(model.weights) * (model.y - rest.model.fitted(model.x)) / rest.curve.s
        sizes /= model.form.y_transform.backward_slope(model.y)
        if found.sum() > 2 and len(set(np.sign(sizes[found]))) == 1:  # scatter goes both ways
            return examine_scatter(rest.model).is_unequal
        factors = np.where(found, 1 / np.fmax(np.square(sizes[found]).mean(), 1), 1)
        judged = (model.x != 0) | (model.lowest_x < 0)  # the pairs that the rules were judged on
        rival = residuals.take(judged).gain(factors[judged])
        rival -= _PRICE_OF_A_SLIP * (found.sum() - 1)
        return self.scatter.gain > rival or examine_scatter(rest.model).is_unequal

    @cached_property
    def evened(self) -> FittedData | None:
        """The fit with weights that take out the trend in the scatter."""
        pairs, weights = self.fit.pairs, self.fit.pairs.weights.copy()
        weights[pairs.used] *= self.scatter.evening(self.fit.model.x)
        return alternatives.attempt(replace(pairs, weights=weights, rule=None), self.fit.form)

    @cached_property
    def skew(self) -> tuple[float, float] | None:
        """The L-skewness and its P, if the errors are clearly skewed even without outliers."""
        curve = ((self.outliers.any() and self.without_suspects) or self.fit).curve
        if curve.df < 8 or curve.perfect:
            return None
        residuals = Residuals.of(curve)
        if self.scatter.is_unequal:
            residuals = residuals.reweighted(self.scatter.evening(curve.sample.levels.x))
        skew, p = residuals.skewness()
        return (skew, p) if p <= STRICT and abs(skew) > _LEAST_SKEW else None

    # Other models

    @cached_property
    def poor_parameters(self) -> list[FittedParameter]:
        if not isinstance(curve := self.fit.curve, NonlinearFit):
            return []
        return [p for p in curve.parameters(self.context.confidence) if p.is_poorly_determined]

    @cached_property
    def looks_widely(self) -> bool:
        """Whether there is cause to try transforms and named curves, which takes a while."""
        return (
            is_in_doubt(self.fit.model)
            or (self.scatter.is_unequal and not self.scatter.remedies)
            or bool(self.skew or self.poor_parameters)
        )

    @cached_property
    def best_change(self) -> Change | None:
        if not self.seeks_changes:
            return None
        return alternatives.best_change(self.fit, self.context, self.looks_widely)

    @cached_property
    def change(self) -> Change | None:
        """The best change of model, unless a few wrong readings explain as much."""
        best = self.best_change
        if best is None or self._is_sound(best):
            return best
        return alternatives.other_weights(self.fit) if self.scatter_is_unequal else None

    def _is_sound(self, change: Change) -> bool:
        other = change.fit
        if self.scatter_is_unequal:
            if is_reweighted(self.fit, other):
                return True
            lasts = not other.curve.perfect and examine_scatter(other.model).is_unequal
            if lasts and self.evened and not misfit_of(self.evened.model).is_suspected:
                return False  # the new shape would only follow the noisiest points
        rest = self.without_suspects
        if rest and self.unchecked.any() and not misfit_of(rest.model).is_suspected:
            return False  # the new shape would rest on the lone point alone
        is_ahead = change.lead > self.gain_without_suspects + _BENEFIT_OF_THE_DOUBT
        return is_ahead and other.form != self.fit.form
