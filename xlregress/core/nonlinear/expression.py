"""Arithmetic as a graph of nodes, which can be differentiated and calculated on arrays.

Nothing here is recursive, so no equation is too deep for it.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from xlregress.core.numbers import Floats


class Node:
    """A number, a variable, or one of `OPERATIONS` on other nodes."""

    def __init__(self, symbol: str | float, *operands: "Node") -> None:
        self.symbol, self.operands = symbol, operands
        self.depth: int = 1 + max((operand.depth for operand in operands), default=0)
        own = [symbol] if isinstance(symbol, str) and not operands else []
        self.variables: frozenset[str] = frozenset(own).union(*(o.variables for o in operands))

    def __add__(self, other: "Node") -> "Node":
        return apply("+", self, other)

    def __sub__(self, other: "Node") -> "Node":
        return apply("-", self, other)

    def __mul__(self, other: "Node") -> "Node":
        return apply("*", self, other)

    def __truediv__(self, other: "Node") -> "Node":
        return apply("/", self, other)

    def __neg__(self) -> "Node":
        return apply("negate", self)


ZERO, ONE = Node(0.0), Node(1.0)


class Operation(NamedTuple):
    calculate: Callable[..., Any]
    partials: Callable[..., tuple[Node, ...]]
    """The derivative by each operand, given the result and the operands."""


def nan_to_zero(values: Floats) -> Floats:
    """Derivatives with 0 for NaN, which is 0·∞ where a curve has reached its limit, as 0^b has."""
    is_nan = np.isnan(values)
    return np.where(is_nan, 0.0, values) if np.count_nonzero(is_nan) else values


OPERATIONS = {
    "+": Operation(np.add, lambda f, u, v: (ONE, ONE)),
    "-": Operation(np.subtract, lambda f, u, v: (ONE, -ONE)),
    "*": Operation(np.multiply, lambda f, u, v: (v, u)),
    "/": Operation(np.divide, lambda f, u, v: (ONE / v, -f / v)),
    "^": Operation(np.power, lambda f, u, v: (v * apply("^", u, v - ONE), f * apply("LN", u))),
    "negate": Operation(np.negative, lambda f, u: (-ONE,)),
    "EXP": Operation(np.exp, lambda f, u: (f,)),
    "LN": Operation(np.log, lambda f, u: (ONE / u,)),
    "LOG10": Operation(np.log10, lambda f, u: (Node(1 / math.log(10)) / u,)),
    "SQRT": Operation(np.sqrt, lambda f, u: (Node(0.5) / f,)),
    "SIN": Operation(np.sin, lambda f, u: (apply("COS", u),)),
    "COS": Operation(np.cos, lambda f, u: (-apply("SIN", u),)),
    "ATAN": Operation(np.arctan, lambda f, u: (ONE / (ONE + u * u),)),
    "TANH": Operation(np.tanh, lambda f, u: (ONE - f * f,)),
    # These keep the digits of the named curves far out on a plateau. Users cannot type them.
    "EXPM1": Operation(np.expm1, lambda f, u: (apply("EXP", u),)),
    "EXPIT": Operation(expit, lambda f, u: (f * apply("EXPIT", -u),)),
    "SOFTPLUS": Operation(lambda u: np.logaddexp(0.0, u), lambda f, u: (apply("EXPIT", u),)),
    "STEP": Operation(lambda u: np.heaviside(u, 0.0), lambda f, u: (ZERO,)),
    "add derivatives": Operation(
        lambda u, v: nan_to_zero(u) + nan_to_zero(v), lambda f, u, v: (ONE, ONE)
    ),
}


def apply(symbol: str, *operands: Node) -> Node:
    """The node for an operation, with constants worked out and needless 0s and 1s left out."""
    first, last = operands[0], operands[-1]
    if all(isinstance(operand.symbol, float) for operand in operands):
        with np.errstate(all="ignore"):
            return Node(float(OPERATIONS[symbol].calculate(*(o.symbol for o in operands))))
    match symbol, first.symbol, last.symbol:
        case ("*" | "/", 0, _) | ("*", _, 0):
            return ZERO
        case ("+" | "add derivatives", 0, _) | ("*", 1, _):
            return last
        case ("+" | "add derivatives" | "-", _, 0) | ("*" | "/" | "^", _, 1):
            return first
    return Node(symbol, *operands)


def in_order(*results: Node) -> list[Node]:
    """Every node that the results need, each after its operands."""
    found, waiting = dict.fromkeys(results), list(results)
    while waiting:
        for operand in waiting.pop().operands:
            if operand not in found:
                found[operand] = None
                waiting.append(operand)
    return sorted(found, key=lambda node: node.depth)


def substitute(expression: Node, replacements: Mapping[str, Node]) -> Node:
    """The expression with these variables replaced."""
    new: dict[Node, Node] = {}
    for node in in_order(expression):
        if node.operands:
            new[node] = apply(str(node.symbol), *(new[operand] for operand in node.operands))
        else:
            new[node] = replacements.get(str(node.symbol), node) if node.variables else node
    return new[expression]


def derivative(expression: Node, variable: str) -> Node:
    """The expression's derivative by one variable."""
    found: dict[Node, Node] = {}
    for node in in_order(expression):
        total = ONE if node.symbol == variable and not node.operands else ZERO
        if node.operands and variable in node.variables:
            partials = OPERATIONS[str(node.symbol)].partials(node, *node.operands)
            for partial, operand in zip(partials, node.operands, strict=True):
                if variable in operand.variables:
                    total = apply("add derivatives", total, partial * found[operand])
        found[node] = total
    return found[expression]


class Program:
    """Calculates several expressions in x and the parameters, and what they share only once."""

    def __init__(self, results: Sequence[Node], parameters: Sequence[str]) -> None:
        nodes = in_order(*results)
        self._constants = list({n.symbol: None for n in nodes if isinstance(n.symbol, float)})
        inputs = ["x", *parameters, *self._constants]
        slots: dict[object, int] = {(symbol, ()): slot for slot, symbol in enumerate(inputs)}
        slot_of: dict[Node, int] = {}
        self._steps: list[tuple[Callable[..., Any], tuple[int, ...]]] = []
        for node in nodes:
            operands = tuple(slot_of[operand] for operand in node.operands)
            if (node.symbol, operands) not in slots:
                slots[node.symbol, operands] = len(slots)
                self._steps.append((OPERATIONS[str(node.symbol)].calculate, operands))
            slot_of[node] = slots[node.symbol, operands]
        self._results = [slot_of[result] for result in results]
        # Arrays are let go after their last use, so that the rest fit in a processor's cache.
        last_use = {slot: step for step, (_, used) in enumerate(self._steps) for slot in used}
        self._spent: list[list[int]] = [[] for _ in self._steps]
        for slot in last_use.keys() - self._results:
            self._spent[last_use[slot]].append(slot)

    def __len__(self) -> int:
        return len(self._steps)

    def __call__(self, x: Floats, points: Floats) -> Floats:
        """An array indexed by point, expression and X. A point is a row of parameter values."""
        slots = [x, *points.T[:, :, np.newaxis], *self._constants]
        for (calculate, operands), spent in zip(self._steps, self._spent, strict=True):
            slots.append(calculate(*[slots[operand] for operand in operands]))
            for slot in spent:
                slots[slot] = None
        values = np.empty((len(points), len(self._results), len(x)))
        for place, slot in enumerate(self._results):
            values[:, place] = slots[slot]
        return values
