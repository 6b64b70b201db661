"""What `attractors` and `knockout_screen` share: a model, others drawn beside it, and limits."""

import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

from lagwire import methods
from lagwire.core.model import NO_REGULATOR, BooleanModel
from lagwire.core.network import Network, model_of
from lagwire.dynamics.found import Attractors
from lagwire.dynamics.limits import MOST_VALUES, GiB, Limits, Seconds, most_states
from lagwire.dynamics.trajectories import Update, held_values
from lagwire.errors import InputError, listing
from lagwire.memory import free_memory
from lagwire.options import Count, Names, Whole, checked

_DRAWS = 100
# Among many searches, none may take more than this share of the time limit.
_SHARE_PER_SEARCH = 0.1


def can_draw(source: BooleanModel | Network) -> bool:
    """Whether other models can be drawn that fit the data about as well."""
    if not isinstance(source, Network) or source.provenance.method not in methods.NAMES:
        return False
    # The method's draws are rivals of its own rules, and say nothing of those that replaced them.
    if source.details.rules_fitted_afterwards:
        return False
    return "models" in methods.get(source.provenance.method).record.derived


class Study:
    """The checked options of one call. Its clock starts once the kernels are compiled."""

    def __init__(
        self,
        source: BooleanModel | Network,
        *,
        update: Update,
        knock_out: Names | None,
        overexpress: Names | None,
        draws: int | None,
        max_attractors: int,
        time_limit: float,
        memory_limit: float,
        seed: int,
    ) -> None:
        self.source = source
        self.held = held_values(knock_out, overexpress)
        # A variable that keeps its value for want of a regulator would double the attractors.
        self.placeholders = model_of(source).placeholders
        self.model = model_of(source).fix({**self.placeholders, **self.held})
        self.notes = self.model.notes + bool(self.placeholders) * (
            f"There is {NO_REGULATOR} for {listing(self.placeholders)}. Each is taken at its usual "
            "state, and what would move it is unknown.",
        )
        self.update = checked("update", update, Update)
        self.seed = checked("seed", seed, Whole)
        self.draws = _DRAWS * can_draw(source) if draws is None else checked("draws", draws, Whole)
        self.seconds = checked("time_limit", time_limit, Seconds)
        memory = min(checked("memory_limit", memory_limit, GiB) * 2**30, 0.8 * free_memory())
        most = checked("max_attractors", max_attractors, Count)
        if not self.model.variables:
            raise InputError("The model has no variables. Give it at least one rule.")
        if self.draws and not can_draw(source):
            raise InputError(
                "`draws=` needs a result whose rules are uncertain or tied, such as the .json of "
                "posterior or bestfit with its own rules. This is a single model, so leave the "
                "option out."
            )
        if self.update == "synchronous":
            from lagwire.dynamics.synchronous import warm_up

            warm_up()
        most = min(most, MOST_VALUES // len(self.model.variables))
        self.limits = Limits(time.monotonic() + self.seconds, memory, most)

    def search(self, model: BooleanModel, share: float = _SHARE_PER_SEARCH) -> Attractors:
        """One model's attractors, within that share of the time limit."""
        limits = self.limits.within(share * self.seconds)
        if self.update == "synchronous":
            from lagwire.dynamics import synchronous

            result = synchronous.search(model, limits, self.seed)
        else:
            from lagwire.dynamics import asynchronous

            result = asynchronous.search(model, limits)
        if all(attractor.is_listed for attractor in result):
            return result
        cut = f"Only {most_states(len(model.variables)):,} states of any one attractor are listed."
        return replace(result, notes=(*result.notes, cut))

    def over_draws[T](self, analyse: Callable[[BooleanModel], T]) -> Iterator[T]:
        """Analyse the drawn models until the time is up. Equal models are analysed once."""
        if not (isinstance(self.source, Network) and self.draws and self.limits.seconds_left):
            return
        known: dict[Hashable, T] = {}
        for drawn in self.source.derive("models", count=self.draws, seed=self.seed):
            rules = {name: self.held.get(name, drawn.rules[name]) for name in self.model.variables}
            rules |= {name: on for name, on in self.placeholders.items() if rules[name] == name}
            if (key := tuple(rules.values())) not in known:
                known[key] = analyse(BooleanModel(rules))
                if not self.limits.seconds_left:
                    return
            yield known[key]

    def notes_on_draws(self, done: int) -> tuple[str, ...]:
        if done == self.draws:
            return ()
        return (
            f"Only {done:,} of {self.draws:,} drawn models were searched within `time_limit=`.",
        )
