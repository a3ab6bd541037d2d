"""The sums behind a straight line, as a textbook tabulates them."""

import math
from typing import NamedTuple

from xlregress.core.model import Form, Model
from xlregress.core.numbers import Floats, product, rescale, square
from xlregress.core.polynomial.fit import CONSTANT


class LineSums(NamedTuple):
    mean_x: float
    mean_y: float
    sxx: float
    syy: float
    sxy: float
    r: float


def line_sums(line: Model) -> LineSums:
    fit, design = line.polynomial, line.polynomial.design

    def mean(values: Floats) -> float:
        return Model(line.x, values, line.weights, Form(CONSTANT)).curve.estimates[0].value

    # The second orthonormal polynomial is x − x̄ divided by this length, whose sign it shares.
    x_length = rescale(float(design.r[1, 1]), design.x_exponent + design.root_weight_exponent)
    effect = fit.effects[1]
    r = math.copysign(math.sqrt(fit.r_squared), math.copysign(1, design.r[1, 1]) * effect)
    sxy = product(x_length, effect) if effect else 0.0
    return LineSums(mean(line.x), mean(line.y), square(x_length), square(fit.total_length), sxy, r)
