"""From cells to one fitted model, which every table then shares."""

from dataclasses import dataclass, replace

import numpy as np

from xlregress.cells import parameters
from xlregress.cells.cache import Cache, content_key
from xlregress.cells.layout import Layout
from xlregress.cells.pairs import Pairs, read_pairs
from xlregress.cells.ranges import Argument
from xlregress.core.curve import Family
from xlregress.core.model import Form, Model
from xlregress.core.numbers import ignoring_float_errors, where
from xlregress.wording import Label


@dataclass
class FittedData:
    """The user's pairs, missing and excluded ones too, with the model fitted to the rest."""

    pairs: Pairs
    model: Model

    def __post_init__(self) -> None:
        self.curve, self.form = self.model.curve, self.model.form
        is_modified = self.form.is_transformed or self.model.is_weighted
        self._is_plain = self.form.intercept and not is_modified

    def refit(self, form: Form | None = None, pairs: Pairs | None = None) -> "FittedData":
        """A fit of another form, or to other pairs such as `pairs.weighted_by(rule)`."""
        return fit_pairs(pairs or self.pairs, form or self.form)

    @property
    def fitted_y_name(self) -> str:
        return self.form.y_transform.applied_to(self.pairs.y_name)

    @property
    def fitted_x_name(self) -> str:
        return self.form.x_transform.applied_to(self.pairs.x_name)

    @property
    def terms(self) -> list[str]:
        """The name of each coefficient or parameter."""
        form = self.form
        family = form.family.anchored(self.model.x)
        return family.parameter_names(self.pairs.x_name, form.x_transform, form.intercept)

    def label(
        self, statistic: str, note: str = "", *, uncentred: bool = False, weighted: bool = True
    ) -> str | Label:
        """The statistic's name, with a note on how it differs from the plain one."""
        if self._is_plain and not note:
            return statistic
        model, notes = self.model, [note] if note else []
        if uncentred and not model.form.intercept:
            notes.append("uncentred")
        if weighted and model.is_weighted:
            notes.append("weighted")
        scales = {"Y": self.form.y_transform, "X": self.form.x_transform}
        notes += [each.applied_to(name) for name, each in scales.items() if not each.is_identity]
        return Label(statistic, ", ".join(notes))


@ignoring_float_errors
def fit_pairs(pairs: Pairs, form: Form) -> FittedData:
    """The fit to the pairs that are in use. Raises Refusal, naming any cell at fault."""
    for variable, values, transform in (
        ("y", pairs.y, form.y_transform),
        ("x", pairs.x, form.x_transform),
    ):
        if not transform.is_identity and (refused := pairs.used & ~transform.accepts(values)).any():
            raise pairs.refusal(variable, refused, f"and {transform.requirement}.")
    if where(refused := pairs.used & ~form.family.accepts(pairs.x)):
        raise pairs.refusal("x", refused, f"where {form.family.name} cannot be calculated.")
    used = slice(None) if pairs.all_used else pairs.used
    model = Model(pairs.x[used], pairs.y[used], pairs.weights[used], form, pairs.rule)
    if pairs.rule is not None and pairs.rule.variable == "fit":
        settled = np.zeros(len(pairs.x))
        settled[used] = model.weights
        pairs = replace(pairs, weights=settled)
    return FittedData(pairs, model)


# Room for a full sheet at order 10.
_recent: Cache[FittedData] = Cache(capacity=400 * 2**20)


def fit_cells(
    known_y: Argument,
    known_x: Argument,
    family: Family,
    weights: Argument = None,
    intercept: Argument = None,
    y_transform: Argument = None,
    x_transform: Argument = None,
) -> FittedData:
    """The fit that a formula's arguments ask for, remembered for the formulas that follow."""
    settings = intercept, y_transform, x_transform
    key = content_key(known_y, known_x, weights, family.argument, *settings)
    fit = None if key is None else _recent.get(key)
    if fit is None:
        form = read_form(family, *settings)
        layout = Layout(known_y, known_x)
        fit = fit_pairs(read_pairs(layout, parameters.WEIGHTS.read(weights)), form)
        if key is not None:
            # The bytes held once every statistic has been asked for, at most.
            _recent.put(key, fit, size=8 * len(fit.pairs.x) * (fit.curve.p + 30) + 16_000)
    return fit


def read_form(
    family: Family, intercept: Argument, y_transform: Argument, x_transform: Argument
) -> Form:
    """The form that these cells ask for."""
    return Form(
        family,
        parameters.INTERCEPT.read(intercept),
        parameters.Y_TRANSFORM.read(y_transform),
        parameters.X_TRANSFORM.read(x_transform),
    )
