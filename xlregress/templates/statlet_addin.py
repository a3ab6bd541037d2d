"""The polynomial template on the add-in's functions, with weights and transforms."""

from xlregress.templates import headings, settings
from xlregress.templates.block import Block
from xlregress.templates.book import Book
from xlregress.templates.expressions import as_text
from xlregress.templates.inputs import pairs_for_addin
from xlregress.templates.page import Setting
from xlregress.templates.statlet_page import CAPACITY, CURVE_POINTS, UNUSUAL_LISTED, Statlet
from xlregress.templates.workings import Columns

_HIGHEST_ORDER = 10
_BEST_TRANSFORMS = 5
_TRANSFORMS = ("none", "ln", "log10", "sqrt", "square", "reciprocal")
_MODEL = [
    Setting("y_transform", "Y transform", "none", _TRANSFORMS, only_choices=False),
    Setting("x_transform", "X transform", "none", _TRANSFORMS, only_choices=False),
    settings.weights_setting("none"),
    settings.THROUGH_ORIGIN,
]


def lay_out(book: Book) -> None:
    statlet = Statlet(book, _HIGHEST_ORDER, _MODEL)
    workings, checks, page = statlet.workings, statlet.checks, statlet.page
    intercept, call = settings.read_intercept(checks), workings.call_table
    statlet.data.check_enough(checks, statlet.count, f"{statlet.order}+{intercept}+1", "points")
    data = pairs_for_addin(checks, *statlet.data.read.split())
    order = workings.value("Order in use", f"IF({checks.passed},{statlet.order},1)")
    k = workings.value("k in use", f"IF({checks.passed},{statlet.k},1)")
    curve_x = workings.curve_x(checks.passed, statlet.low, statlet.high, CURVE_POINTS)
    weights, y_transform, x_transform = (
        settings.read_choice(workings, name) for name in ("weights", "y_transform", "x_transform")
    )
    fit, model = [*data, order], [weights, intercept, y_transform, x_transform]

    def limits_at(x: Block) -> Columns:
        return call("PREDICT_LIMITS", [*data, x, order, statlet.confidence, k, *model], x.height)

    sentences = workings.call("REGCHECK", [*fit, *model], settings.SENTENCES)
    coefficients = call("POLYFIT_TABLE", [*fit, statlet.confidence, *model], _HIGHEST_ORDER + 1)
    words = {"known_x": "X", "known_y": "Y"} | {one.name: one.label for one in _MODEL[:2]}
    settings.check_addin(checks, sentences, coefficients["Estimate"][0], words)

    labels, values = call("POLYFIT_STATS", [*fit, *model], len(headings.STATISTICS)).values()
    statistics = {name: (labels[row], values[row]) for row, name in enumerate(headings.STATISTICS)}
    untransformed = f'AND({y_transform}="none",{x_transform}="none")'
    statlet.show_fit(
        statistics, limits_at(curve_x), coefficients["Estimate"], intercept, untransformed
    )
    anova = call("ANOVA_TABLE", [*fit, *model], 5)
    statlet.show_tests(coefficients, anova, call("ORDER_TABLE", [*fit, *model], _HIGHEST_ORDER))
    statlet.show_predictions(limits_at(statlet.new_x))
    unusual = call("UNUSUAL_RESIDUALS", [*fit, None, *model], CAPACITY)
    residuals = call("RESIDUAL_TABLE", [*fit, *model], CAPACITY)
    statlet.show_residuals(residuals, _first(UNUSUAL_LISTED, unusual), f"COUNT({unusual['Row']})")
    page.section("Transforms that fit best")
    page.table("transforms", _first(_BEST_TRANSFORMS, call("TRANSFORM_TABLE", fit, 25)))
    page.prose(
        "At this order, unweighted and with a constant. ΔAIC below 2 is as good as the best."
    )
    page.section("What deserves a look")
    page.sentences(sentences, "findings")

    all_clear = ",".join(
        f'IFERROR({as_text(cell)}="Nothing else stands out.",FALSE)' for cell in sentences.cells()
    )
    statlet.show_status(
        f'IF(OR({all_clear}),"","What deserves a look is at the foot of the sheet Results.")',
        f'IF({untransformed},""," Coefficients, statistics '
        'and tests are on the transformed scale; predictions are in your units.")',
    )


def _first(rows: int, table: Columns) -> Columns:
    return {heading: column.rows(0, rows) for heading, column in table.items()}
