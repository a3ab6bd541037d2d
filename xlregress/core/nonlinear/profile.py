"""Profile limits: how far each parameter can go before the best fit with it is clearly worse.

Each side of each parameter is one walk outward from the estimate, and all walk at once. A walk
follows τ = √(rise in the sum of squares / rise allowed), which is nearly straight, to where it is 1
(Bates and Watts 1988, section 6.1).
"""

from typing import TypeAlias

import numpy as np

from xlregress.core.nonlinear.descent import Problem, lengths
from xlregress.core.nonlinear.polish import Minimum
from xlregress.core.nonlinear.search import SEARCH_BINS
from xlregress.core.numbers import Floats, Indices

# The most steps in a walk, and the most steps in the fit at each.
_Effort: TypeAlias = tuple[int, int]
_QUICK, _CAREFUL = (6, 10), (50, 60)
# Long data is walked carefully on this many means of neighbours, and then quickly on all of it.
_CAREFUL_BINS = 1000
# The quick limits stand if they are within this share of Wald's, unless the data is noisy: the
# rise allowed is over this share of the variation in Y.
_NEARLY_WALD, _NOISY = 0.25, 0.01
_TAU_TOLERANCE = 1e-5
# A walk gives up after this many times Wald's distance, or this many factors of e.
_FURTHEST, _FURTHEST_IN_LOGS = 1e6, 28.0
# It gives up after this many if τ has levelled off: further out, rounding or overflow raises τ.
_FAR, _FAR_IN_LOGS = 30.0, 9.0
_OTHER_STARTS = 8


def profile_limits(problem: Problem, minimum: Minimum, rise: float, searched: Floats) -> Floats:
    """The lower and upper limit of each parameter (a row); NaN where the rise is never reached.

    `searched` holds points from the search. Where the data is noisy or the profile is far from
    straight, the other parameters may fit better in another valley, so those points are tried too.
    """
    walks = _Walks(problem, minimum, rise)
    distances, _ = walks.run(_QUICK, walks.wald, walks.wald_points, searched[:0], _NEARLY_WALD)
    mean = problem.merged(np.zeros(len(problem.y), np.intp)).y
    variation = np.square(problem.root_weights * (problem.y - mean)).sum()
    is_straight = (np.abs(distances / walks.wald - 1) < _NEARLY_WALD).all()
    if rise > _NOISY * variation or not is_straight:
        # With the other sign of b, a 5pl is another curve.
        other_sign = ((searched * minimum.values < 0) & problem.equation.keeps_sign).any(axis=1)
        starts = np.tile(minimum.values, (len(distances), 1))
        binned = _Walks(problem.binned(_CAREFUL_BINS), minimum, rise)
        distances, points = binned.run(_CAREFUL, walks.first_steps, starts, searched[~other_sign])
        if len(problem.x) > _CAREFUL_BINS:
            distances, _ = walks.run(_QUICK, distances, points, searched[:0])
    return walks.value_at(np.arange(len(distances)), distances).reshape(-1, 2)


class _Walks:
    """A walk down and a walk up for each parameter in turn, in which that one is held.

    Distances are outward from the estimate, and in logs for a parameter that keeps its sign.
    """

    def __init__(self, problem: Problem, minimum: Minimum, rise: float) -> None:
        self._problem, self._rise, best = problem, rise, minimum.values
        self._binned = problem.binned(SEARCH_BINS)
        self._lowest = float(np.square(problem.residuals(best[np.newaxis])).sum())
        parameter = np.arange(len(best)).repeat(2)
        self._estimate, self._held = best[parameter], np.eye(len(best), dtype=bool)[parameter]
        self._in_logs = problem.equation.keeps_sign[parameter]
        self._direction = np.tile([-1.0, 1.0], len(best))
        reach = np.sqrt(rise) * lengths(minimum.root)[parameter]
        self.wald = np.where(self._in_logs, reach / np.abs(self._estimate), reach)
        can_reach_zero = (self._direction * self._estimate < 0) & ~self._in_logs
        self._to_zero = np.where(can_reach_zero, np.abs(self._estimate), np.inf)
        longest = np.where(self._in_logs, 0.5, np.maximum(self._to_zero / 2, self.wald / 1000))
        self.first_steps = np.minimum(longest, self.wald)
        # Where all the parameters would be at each limit, if the curve were linear in them.
        covariances = (minimum.root @ minimum.root.T)[parameter]
        moves = covariances * (self._direction * rise / reach)[:, np.newaxis]
        self.wald_points = problem.equation.moved(best, moves)

    def value_at(self, walks: Indices, distance: Floats) -> Floats:
        estimate, move = self._estimate[walks], self._direction[walks] * distance
        scaled = estimate * np.exp(move * np.sign(estimate))
        return np.asarray(np.where(self._in_logs[walks], scaled, estimate + move))

    def run(
        self, effort: _Effort, first: Floats, starts: Floats, others: Floats, leeway: float = np.inf
    ) -> tuple[Floats, Floats]:
        """The distance of each walk's limit, or NaN, and the last point that fitted well enough.

        This is Newton's method within a bracket, from the `first` distances that are not NaN.
        All stop once a bracket shows any limit to be off Wald's by more than the share `leeway`.
        """
        at, starts, live = first.copy(), starts.copy(), np.flatnonzero(~np.isnan(first))
        far = np.where(self._in_logs, _FAR_IN_LOGS, _FAR * self.wald)
        furthest = np.where(self._in_logs, _FURTHEST_IN_LOGS, _FURTHEST * self.wald)
        inside, outside, limits = (np.full(len(at), value) for value in (0.0, np.inf, np.nan))
        x, (steps, fit_steps) = self._problem.x, effort
        places = np.union1d(x, (x[:-1] + x[1:]) / 2)
        for step in range(steps):
            nearest = self.wald.clip(inside, outside)
            if not len(live) or (np.abs(nearest / self.wald - 1) > leeway).any():
                break
            here = at[live]
            points, tau = self._best_fits(live, here, starts[live], others, fit_steps)
            aim = here + self._newton_step(live, points, tau)
            within, arrived = tau < 1, np.abs(tau - 1) < _TAU_TOLERANCE
            starts[live[within | arrived]] = points[within | arrived]
            inside[live[within]], outside[live[~within]] = here[within], here[~within]
            outside[outside <= inside] = np.inf
            low, high = inside[live], outside[live]

            limits[live[arrived]] = np.where(np.abs(aim / here - 1) < 1e-3, aim, here)[arrived]
            # The profile jumps where a steep curve's midpoint passes an X, or a narrow peak's
            # centre passes halfway between two. Any other jump is rounding, and leaves it open.
            closed = ~arrived & (low > high * (1 - 1e-7))
            ends = self.value_at(live, np.array([low * (1 - 1e-3), high * (1 + 1e-3)]))
            jumped = closed & (np.ptp(places.searchsorted(ends), axis=0) > 0)
            limits[live[jumped]] = low[jumped]

            blind = np.where(high < np.inf, np.where(low > 0, (low + high) / 2, high / 8), 3 * low)
            is_safe = (aim > low) & (aim < np.minimum(high, 3 * here))
            # 0 is neared by halves, so as not to leap over a pole there, as in v*x/(km + x).
            to_zero = self._to_zero[live]
            halfway = np.where(here < 0.99 * to_zero, (here + to_zero) / 2, np.inf)
            at[live] = np.minimum(np.where(is_safe, aim, blind), halfway)
            # A fit from further back may have gone astray, so a doubtful bracket is tried again.
            if step % 4 == 3:
                at[live] = np.where(within & ~is_safe & (high < np.inf), high, at[live])
            is_level = within & (here > far[live]) & ~(aim < 100 * here)
            live = live[~(arrived | closed | is_level) & (low < furthest[live])]
        return limits, starts

    def _best_fits(
        self, walks: Indices, distance: Floats, starts: Floats, others: Floats, steps: int
    ) -> tuple[Floats, Floats]:
        """The best point for each walk at its distance, and τ there.

        Where the fit from the walk's own start is not good enough, some of `others` are tried.
        """
        value = self.value_at(walks, distance)
        points, tau = self._descend(walks, value, starts, steps)
        doubted = np.flatnonzero(tau > 1 - _TAU_TOLERANCE)
        if len(others) and len(doubted):
            held = self._held[walks[doubted]].repeat(len(others), axis=0)
            values = value[doubted].repeat(len(others))[:, np.newaxis]
            trials = np.where(held, values, np.tile(others, (len(doubted), 1)))
            sse = self._binned.descend(trials, 0, held=held).sse.reshape(len(doubted), -1)
            # The best of each of several lots, since the best few of all would share one valley.
            lots = np.array_split(np.arange(len(others)), min(_OTHER_STARTS, len(others)))
            chosen = np.column_stack([lot[sse[:, lot].argmin(axis=1)] for lot in lots])
            rows = doubted.repeat(chosen.shape[1])
            found = self._descend(walks[rows], value[rows], others[chosen.ravel()], steps)
            for row, point, its_tau in zip(rows, *found, strict=True):
                if its_tau < tau[row]:
                    points[row], tau[row] = point, its_tau
        return points, tau

    def _descend(
        self, walks: Indices, value: Floats, starts: Floats, steps: int
    ) -> tuple[Floats, Floats]:
        held = self._held[walks]
        starts = np.where(held, value[:, np.newaxis], starts)
        tolerance = 1e-7 * self._rise / (self._lowest + self._rise)
        found = self._problem.descend(starts, steps, tolerance, held)
        return found.values, np.sqrt(np.maximum(found.sse - self._lowest, 0) / self._rise)

    def _newton_step(self, walks: Indices, points: Floats, tau: Floats) -> Floats:
        """How much further τ would be 1, going by its slope at these points."""
        problem, held = self._problem, self._held[walks]
        effects = problem.weighted(problem.equation.gradient(problem.x, points)[held])
        slope = -np.vecdot(effects, problem.residuals(points)) / (self._rise * tau)
        slope *= self._direction[walks] * np.where(self._in_logs[walks], np.abs(points[held]), 1)
        return np.where(slope > 0, (1 - tau) / slope, np.nan)
