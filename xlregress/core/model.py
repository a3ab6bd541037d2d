"""A fit seen in the user's units: transforms, weights of new readings, and predictions."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from xlregress.core import anova, durbin_watson
from xlregress.core.curve import Family
from xlregress.core.distributions import NO_TEST, FTest, t_quantile
from xlregress.core.influence import Influence
from xlregress.core.lazy import cached_property
from xlregress.core.levels import Levels, beyond
from xlregress.core.numbers import (
    SMALLEST,
    Floats,
    Indices,
    Mask,
    extremes,
    out_of_range,
)
from xlregress.core.polynomial import orders
from xlregress.core.polynomial.fit import Polynomial, PolynomialFit
from xlregress.core.sample import Sample
from xlregress.core.transforms import IDENTITY, Scale, Transform
from xlregress.core.weighting import WeightRule
from xlregress.errors import Refusal, mention

# Weights from the fit have settled when a refit changes none of them by this share.
_SETTLED, _MOST_REFITS = 1e-10, 150

Question = TypeVar("Question", bound=Callable[..., Any])


@dataclass(frozen=True)
class Form:
    """Which curve to fit, and on which scales."""

    family: Family
    intercept: bool = True
    y_transform: Transform = IDENTITY
    x_transform: Transform = IDENTITY

    def __post_init__(self) -> None:
        if self.order is None and (self.is_transformed or not self.intercept):
            raise Refusal(
                f"A curve takes no {mention('y_transform')} or {mention('x_transform')}, and no "
                f"{mention('intercept')} of FALSE. Write that into its equation, or fix a "
                'parameter, as in "4pl; a=0".'
            )

    @property
    def order(self) -> int | None:
        """The polynomial's order, or None for any other curve."""
        return self.family.order if isinstance(self.family, Polynomial) else None

    @property
    def is_transformed(self) -> bool:
        return not (self.y_transform.is_identity and self.x_transform.is_identity)


class Prediction(NamedTuple):
    fitted: Floats
    lower_prediction: Floats
    upper_prediction: Floats
    lower_confidence: Floats
    upper_confidence: Floats
    standard_error: Floats
    extrapolated: Mask


class Model:
    """A curve fitted to pairs, with the weights and transforms that lead to it and back.

    `x`, `y` and `weights` are in the user's units, and must suit the transforms. `curve` is on the
    fitted scale.
    """

    def __init__(
        self, x: Floats, y: Floats, weights: Floats, form: Form, rule: WeightRule | None = None
    ) -> None:
        self.x, self.y, self.weights, self.form, self.rule = x, y, weights, form, rule
        if not form.intercept:
            _require_origin(form)
        self.x_scale = _scale(form.x_transform, x, form.intercept, "x_transform")
        self.y_scale = _scale(form.y_transform, y, form.intercept, "y_transform")
        sample = Sample(self.x_scale.coordinate, self.y_scale.coordinate, weights, Levels(x))
        self.curve = form.family.fit(sample, form.intercept)
        self.lowest_x, self.highest_x = extremes(x)
        self.answers: dict[Hashable, Any] = {}
        if rule is not None and rule.variable == "fit":
            self._settle_weights(rule)

    def _settle_weights(self, rule: WeightRule) -> None:
        """Refits with weights from the fitted Y, until they are the weights that it was given."""
        was_searched = True
        for refits in range(_MOST_REFITS):
            fitted = self.fitted(self.x)
            weights = rule.at(self.x, fitted)
            if np.isnan(weights).any():
                first = np.isnan(weights).argmax()
                raise out_of_range(
                    f"The fitted Y is {fitted[first]:.6g} at X = {self.x[first]:.6g}, which has no "
                    f"weight {rule.name}. Leave that X out, or choose other weights."
                )
            is_settled = bool(np.abs(weights / self.weights - 1).max() < _SETTLED)
            if is_settled and was_searched:
                return
            # Half steps calm weights that swing to and fro.
            self.weights = weights if refits < 30 else np.sqrt(weights) * np.sqrt(self.weights)
            sample = replace(self.curve.sample, weights=self.weights)
            was_searched, near = is_settled, None if is_settled else self.curve
            self.curve = self.form.family.fit(sample, self.form.intercept, near)
        raise out_of_range(
            f"The weights {rule.name} do not settle, as each fit changes them again. "
            "Choose other weights, or a curve that fits better."
        )

    @property
    def polynomial(self) -> PolynomialFit:
        """The curve, for the statistics that only a polynomial has."""
        if not isinstance(self.curve, PolynomialFit):
            raise Refusal(
                f"This table is for polynomials, and the fit is to {self.form.family.name}. "
                "Ask for the curve's parameters instead."
            )
        return self.curve

    @property
    def has_equal_weights(self) -> bool:
        return self.curve.sample.has_equal_weights

    @property
    def is_plain_line(self) -> bool:
        """Whether this is a straight line with an intercept, equal weights and no transform."""
        return self.form == Form(Polynomial(1)) and self.has_equal_weights

    @property
    def is_weighted(self) -> bool:
        return self.rule is not None or self.curve.sample.weight_range != (1, 1)

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.curve)

    @cached_property
    def lack_of_fit(self) -> anova.LackOfFit | None:
        return anova.lack_of_fit(self.curve)

    @cached_property
    def order_steps(self) -> list[orders.OrderStep]:
        return orders.order_steps(self.polynomial)

    @cached_property
    def next_power(self) -> FTest:
        """The test of one more power, which only a polynomial has."""
        return NO_TEST if self.form.order is None else orders.next_power_test(self.polynomial)

    @cached_property
    def durbin_watson(self) -> tuple[float, float]:
        """The Durbin-Watson statistic and its P."""
        statistic = durbin_watson.statistic(self.curve)
        return statistic, durbin_watson.probability(self.curve, statistic)

    def fitted(self, x: Floats) -> Floats:
        return self.y_scale.to_user(self._on_fitted_scale(self.x_scale.to_fitted(x)))

    def _on_fitted_scale(self, x: Floats) -> Floats:
        values = self.curve.value(x)
        values[np.isinf(x) | (np.isnan(values) & ~np.isnan(x))] = np.inf
        return values

    def fitted_and_residuals(self, pairs: Indices | slice = slice(None)) -> tuple[Floats, Floats]:
        """The fitted values and residuals of the pairs in the fit, in the user's units."""
        y, residuals = self.y[pairs], self.curve.residuals[pairs]
        if self.curve.perfect:
            return y, residuals
        if self.form.y_transform.is_identity:
            fitted = y - residuals
            cancelled = (np.abs(fitted) < np.abs(residuals)).nonzero()[0]
            if len(cancelled):  # that subtraction has lost digits
                fitted[cancelled] = self.fitted(self.x[pairs][cancelled])
            return fitted, residuals
        fitted = self.fitted(self.x[pairs])
        small = -y * np.expm1(self.form.y_transform.log_growth(y, -residuals))
        return fitted, np.where(np.abs(small) < y / 2, small, y - fitted)

    def new_weights(self, x: Floats, y: Floats, given: Floats | None) -> Floats:
        """The weight of each new reading; NaN where nothing settles it."""
        if given is not None:
            return given
        if self.rule is not None:
            return self.rule.at(x, y)
        return self.weights[:1].repeat(len(x)) if self.has_equal_weights else x * np.nan

    def predict(
        self, x: Floats, confidence: float = 0.95, k: float = 1, new_weights: Floats | None = None
    ) -> Prediction:
        """Limits for the curve, and for the mean of k new readings."""
        curve, y_scale, at = self.curve, self.y_scale, self.x_scale.to_fitted(x)
        centre = self._on_fitted_scale(at)
        fitted = y_scale.to_user(centre)
        spread = curve.spread(at)
        spread[np.isinf(centre)] = np.inf
        if self.form.order is not None:
            spread[~(spread >= SMALLEST) & (np.abs(at) > 0)] = np.inf
        own_spread = k**-0.5 / np.sqrt(self.new_weights(x, fitted, new_weights))
        with_own = np.hypot(own_spread, spread)
        with_own[np.isnan(own_spread)] = np.nan
        reach = t_quantile(1 - confidence, curve.df) * curve.s
        outer, inner = reach * with_own, reach * spread
        return Prediction(
            fitted,
            *y_scale.limits_to_user(centre - outer, centre + outer),
            *y_scale.limits_to_user(centre - inner, centre + inner),
            y_scale.error_to_user(fitted, curve.s * spread),
            beyond(x, self.lowest_x, self.highest_x),
        )


def once_for_each_model(function: Question) -> Question:
    """Keeps what `function(model, ...)` returns, since filled-down formulas all ask the same."""

    @wraps(function)
    def remembering(model: Model, *arguments: Hashable) -> Any:
        key = function, arguments
        if key not in model.answers:
            model.answers[key] = function(model, *arguments)
        return model.answers[key]

    return cast(Question, remembering)


def _require_origin(form: Form) -> None:
    if form.order == 0:
        raise out_of_range(
            "Order 0 is a constant alone, so it cannot pass through the origin. "
            "Raise the order, or keep the intercept."
        )
    for argument, transform in ("y_transform", form.y_transform), ("x_transform", form.x_transform):
        if not transform.keeps_zero:
            raise out_of_range(
                f"With {mention(argument)} {transform.name} there is no origin for the curve to "
                "pass through. Keep the intercept."
            )


def _scale(transform: Transform, data: Floats, may_shift: bool, argument: str) -> Scale:
    if transform.power not in (0, 1):
        powers = transform.forward(data[data > 0])
        if not ((powers >= SMALLEST) & (powers < 1e300)).all():
            raise out_of_range(
                f"With {mention(argument)} {transform.name} the values become too large or too "
                "small to hold. Rescale the data."
            )
    return Scale(transform, data, may_shift)
