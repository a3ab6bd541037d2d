"""Compares orders, transforms, named curves and weights on one scale, and picks one change.

A change is advised only if it lowers `score`, so following the advice never leads in a circle.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlregress.advice.finding import SIGNIFICANT, Context
from xlregress.advice.misfit import is_in_doubt, misfit_of
from xlregress.advice.residuals import even_sample
from xlregress.advice.scatter import examine_scatter
from xlregress.cells.fitted_data import FittedData, fit_pairs
from xlregress.cells.pairs import Pairs
from xlregress.core import comparison
from xlregress.core.distributions import t_quantile
from xlregress.core.model import Form, Model
from xlregress.core.nonlinear.family import read_curve
from xlregress.core.nonlinear.named import NAMED_CURVES
from xlregress.core.polynomial.fit import HIGHEST_ORDER, Polynomial
from xlregress.core.weighting import RULES, WeightRule
from xlregress.errors import Refusal

CLEARLY_BETTER = 10.0
# With fewer df, one of so many transforms often comes near every point by chance.
FEWEST_DF_FOR_TRANSFORMS = 4
_MOST_PAIRS = 1_000
_PERFECT_SCORE = -1e12
# What a change must gain over a plain line or quadratic to be preferred to it.
_CURVE_HANDICAP, _WEIGHTS_HANDICAP, _CUBIC_HANDICAP, _TRANSFORM_HANDICAP = 3, 3, 6, 8


class Change(NamedTuple):
    """Another fit of the same data."""

    fit: FittedData
    lead: float
    """How far its score is below that of the model fitted, on the same pairs."""


def price(n: int, terms: range) -> float:
    """What these terms, counted from 1, would take off n·ln(SSE) if each were just significant."""
    return n * sum(math.log1p(t_quantile(SIGNIFICANT, n - k) ** 2 / (n - k)) for k in terms)


def score(model: Model) -> float:
    """-2 ln likelihood in Y's own units, plus the price of the parameters. Lower is better."""
    curve = model.curve
    misses = max(comparison.aic(model) - float(np.log(model.weights).sum()), _PERFECT_SCORE)
    return misses + price(curve.n, range(1, curve.p + 1))


def attempt(pairs: Pairs, form: Form) -> FittedData | None:
    """The fit, unless it is refused or has no scatter left to judge it by."""
    try:
        fit = fit_pairs(pairs, form)
    except Refusal:
        return None
    return fit if fit.curve.df else None


def best_change(fit: FittedData, context: Context, widely: bool) -> Change | None:
    """The change most worth making, if any. Only `widely` are transforms and curves tried."""
    sample, used = fit, np.flatnonzero(fit.pairs.used)
    if len(used) > _MOST_PAIRS:
        chosen = used[even_sample(fit.model.x, _MOST_PAIRS)]
        sample = attempt(fit.pairs.take(chosen), fit.form) or fit
    best = _best(_changes(sample, context, widely), sample, context)
    if sample is fit:
        return best
    # The sample only nominates. All the pairs decide, and they may show a fainter bend.
    finalists = _tried(fit, fit.pairs, _other_orders(fit.form))
    if best and best.fit.model.rule != fit.model.rule:
        finalists += _under(best.fit.model.rule, fit, [best.fit.form])
    elif best:
        finalists += _tried(fit, fit.pairs, [best.fit.form])
    return _best(finalists, fit, context)


def other_weights(fit: FittedData) -> Change | None:
    """The same form under the most advisable named weights, if the scatter calls for any."""
    names = examine_scatter(fit.model).remedies
    changes = (change for name in names for change in _under(RULES.get(name), fit, [fit.form]))
    return next((change for change in changes if change.lead > 0), None)


def _changes(fit: FittedData, context: Context, widely: bool) -> list[Change]:
    orders, curves = _other_orders(fit.form), _named_curves(context)
    changes = _tried(fit, fit.pairs, orders + curves * widely)
    # A wrong shape can hide unequal scatter, and unequal scatter can pass for a wrong shape.
    leader = _best(changes, fit, context)
    judges = [leader.fit.model] if leader and not leader.fit.curve.perfect else []
    names = [name for model in (*judges, fit.model) for name in examine_scatter(model).remedies]
    rules = [RULES.get(name) for name in dict.fromkeys(names)]
    under_each = (_under(rule, fit, [fit.form, *orders]) for rule in rules)
    changes += (reweighted := next(filter(None, under_each), []))
    same = [change.fit.model for change in reweighted if change.fit.form == fit.form]
    if widely and (not same or is_in_doubt(same[0]) or fit.form.order is None):
        # A curve needs its blanks, which settle the level that it starts from.
        rules.sort(key=lambda rule: _drops_blanks(rule, fit))
        changes += next(filter(None, (_under(rule, fit, curves) for rule in rules)), [])
    if widely and fit.curve.df >= FEWEST_DF_FOR_TRANSFORMS:
        changes += _tried(fit, fit.pairs, list(_transformed(fit, context)))
    return changes


def _other_orders(form: Form) -> list[Form]:
    highest = 3 if form.order is None else min(form.order + 2, HIGHEST_ORDER)
    forms = (
        replace(form, family=Polynomial(order), intercept=intercept)
        for order in range(1, highest + 1)
        for intercept in {form.intercept, True}
    )
    return [other for other in forms if other != form]


def _named_curves(context: Context) -> list[Form]:
    suited = (c for c in NAMED_CURVES.values() if not (c.takes_doses and context.x_is_date))
    return [Form(read_curve(curve.name)) for curve in suited]


def _transformed(fit: FittedData, context: Context) -> Iterator[Form]:
    """Lines and quadratics on the scales of TRANSFORM_TABLE."""
    form, model, every = fit.form, fit.model, comparison.CANDIDATES
    if not is_in_doubt(model):  # only the errors are at fault, and logs suit those that multiply
        every = [transform for transform in every if transform.power in (0, 1)]
    # Weights describe the scatter on one scale of Y, and the log of a date has no meaning.
    of_y = every if model.has_equal_weights and model.y.min() > 0 else [form.y_transform]
    of_x = [every[0], form.x_transform] if context.x_is_date else every
    for order, y, x in itertools.product((1, 2), of_y, of_x):
        # Logarithms to either base give one model.
        y = form.y_transform if y.power == form.y_transform.power else y
        x = form.x_transform if x.power == form.x_transform.power else x
        yield Form(Polynomial(order), True, y, x)


def _tried(base: FittedData, pairs: Pairs, forms: list[Form]) -> list[Change]:
    """Each form that the pairs allow, with its lead over `base`, a fit of the same X and Y."""
    to_beat, fits = score(base.model), (attempt(pairs, form) for form in forms)
    return [Change(fit, to_beat - score(fit.model)) for fit in fits if fit]


def _drops_blanks(rule: WeightRule | None, fit: FittedData) -> bool:
    return rule is not None and rule.variable == "x" and not fit.model.x.all()


def _under(rule: WeightRule | None, fit: FittedData, forms: list[Form]) -> list[Change]:
    """The same as `_tried` under other weights, without the pairs at X = 0 if those need it."""
    base: FittedData | None = fit
    if _drops_blanks(rule, fit):
        base = attempt(fit.pairs.excluding(fit.pairs.x == 0), fit.form)
    try:
        return _tried(base, base.pairs.weighted_by(rule), forms) if base else []
    except Refusal:
        return []


def _best(changes: list[Change], fit: FittedData, context: Context) -> Change | None:
    def merit(change: Change) -> float:
        form, model = change.fit.form, change.fit.model
        handicap = _CURVE_HANDICAP if form.order is None else _CUBIC_HANDICAP * (form.order > 2)
        handicap += _TRANSFORM_HANDICAP * sum(
            not transform.is_identity for transform in (form.y_transform, form.x_transform)
        )
        if model.rule != fit.model.rule:
            # Weights can absorb a misfit. But without them, a freer curve gains by chasing noise.
            explains = not (model.curve.perfect or misfit_of(model).is_suspected)
            handicap += -_WEIGHTS_HANDICAP if explains else _WEIGHTS_HANDICAP
        return change.lead - handicap

    def is_allowed(change: Change) -> bool:
        form, model = change.fit.form, change.fit.model
        if change.lead <= 1e-6:
            return False
        # Among so many transforms, some will follow part of any misfit.
        if form not in nearby and (
            model.curve.df < 2 or (form.is_transformed and misfit_of(model).is_suspected)
        ):
            return False
        return not context.tolerances or not _turns(model) or _turns(fit.model)

    nearby = [fit.form, *_other_orders(fit.form)]
    ahead = sorted(filter(is_allowed, changes), key=merit, reverse=True)
    # The best of many is always a little better: it must be much better, or cure a misfit.
    best = next((c for c in ahead if c.fit.form in nearby or c.lead > CLEARLY_BETTER), None)
    if not misfit_of((best.fit if best else fit).model).is_suspected:
        return best
    close = (c for c in ahead if best is None or merit(c) > merit(best) - CLEARLY_BETTER)
    return next((c for c in close if not misfit_of(c.fit.model).is_suspected), best)


def _turns(model: Model) -> bool:
    """Whether the curve turns among the standards, so that some readings have two X."""
    x, turns = model.curve.sample.x.values, model.curve.stretches[1:-1]
    return bool(((turns > x.min()) & (turns < x.max())).any())
