"""An equation in x and its free parameters, with every derivative that fitting needs."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from xlregress.core.lazy import cached_property
from xlregress.core.nonlinear.expression import ZERO, Node, Program, derivative, substitute
from xlregress.core.numbers import Floats, Mask


class Equation:
    """An expression, with programs that calculate it and its derivatives.

    `linear` indexes the parameters that can be solved for together, given the `nonlinear` ones.
    `condition` is an expression in the parameters that must be positive, as k1 − k2 is.
    A parameter in `keep_sign` moves by factors, so it never reaches or crosses 0.
    """

    def __init__(
        self,
        expression: Node,
        parameters: Sequence[str],
        keep_sign: Sequence[str] = (),
        condition: Node | None = None,
    ) -> None:
        self.expression, self.parameters = expression, parameters
        self.keeps_sign: Mask = np.array([name in keep_sign for name in parameters])
        self._condition = None if condition is None else self._program([condition])
        self._first = {name: derivative(expression, name) for name in parameters}
        self._linear: list[str] = []
        for name in parameters:
            if self._first[name].variables.isdisjoint([name, *self._linear]):
                self._linear.append(name)
        is_linear = np.array([name in self._linear for name in parameters])
        self.linear, self.nonlinear = np.flatnonzero(is_linear), np.flatnonzero(~is_linear)

    def _program(self, results: Sequence[Node]) -> Program:
        return Program(results, self.parameters)

    def admits(self, points: Floats) -> Mask | bool:
        """Whether each row of parameter values meets the condition."""
        return self._condition is None or self._condition(np.zeros(1), points)[:, 0, 0] > 0

    def moved(self, points: Floats, steps: Floats) -> Floats:
        """The points after these steps, which are taken as factors where the sign is kept."""
        return np.where(self.keeps_sign, points * np.exp(steps / points), points + steps)

    @cached_property
    def value(self) -> Program:
        return self._program([self.expression])

    @cached_property
    def gradient(self) -> Program:
        return self._program(list(self._first.values()))

    @cached_property
    def hessian(self) -> Program:
        """The second derivatives of the upper triangle, row by row."""
        pairs = combinations_with_replacement(self.parameters, 2)
        return self._program([derivative(self._first[one], other) for one, other in pairs])

    @cached_property
    def slope(self) -> Program:
        return self._program([derivative(self.expression, "x")])

    @cached_property
    def slope_gradient(self) -> Program:
        return self._program([derivative(first, "x") for first in self._first.values()])

    @cached_property
    def linear_terms(self) -> Program:
        """What each linear parameter multiplies, and last what is left without them."""
        rest = substitute(self.expression, dict.fromkeys(self._linear, ZERO))
        return self._program([*(self._first[name] for name in self._linear), rest])

    @cached_property
    def nonlinear_derivatives(self) -> Program:
        """The first derivative by each nonlinear parameter, then the second by each."""
        first = {name: node for name, node in self._first.items() if name not in self._linear}
        second = [derivative(node, name) for name, node in first.items()]
        return self._program([*first.values(), *second])
