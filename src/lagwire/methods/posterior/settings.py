"""Every number that shapes `posterior`. docs/posterior.md says why each has its value."""

import math
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Hyperparameters:
    """The statistical model. Nothing here depends on the size of the job."""

    # The likelihood.
    likelihood_power: float = 1.5
    misfit: float = 0.6
    most_observations: int = 10_000
    outlier_deviations: float = 3.0
    noise_level_offset: float = 0.3
    spread_pseudocount: float = 4.0
    denoise: bool = True
    baseline_concordance: float = 0.5
    # The prior precisions of a coefficient, wide and narrow, in units of the noise.
    slab_precisions: tuple[float, float] = (0.5, 15.0)

    # A regulator's basis functions: each Hill curve's half-way point and steepness, and the
    # weight of the newest value in each moving average.
    hill_curves: tuple[tuple[float, int], ...] = ((0.15, 2), (0.35, 4), (0.6, 6))
    smoothings: tuple[float, ...] = (0.6, 0.3)
    basis_pseudocount: float = 0.5
    # Prior odds on top of the regulators' own.
    further_term_odds: float = 0.05
    product_odds: float = 0.05
    contemporaneous_odds: float = 0.1
    # The correlations of changes past which a variable leads, follows, or is close to the target.
    leader_correlation: float = 0.7
    follower_correlation: float = 0.25
    close_correlation: float = 0.45
    lead_standard_errors: float = 2.0
    # Terms that a target is expected to have, and how many targets that expectation counts as.
    expected_hidden_inputs: float = 2.0
    expected_trends: float = 0.5
    expected_own_changes: float = 0.2
    expected_shared_courses: float = 0.1
    expectation_weight: float = 2.0
    # The share of the rows whose time must recur in another series, for a shared course.
    shared_times: float = 0.8
    shared_errors: float = 2.5
    shared_variance: float = 0.1
    clock_share: float = 0.7
    # A programme has so many times the largest eigenvalue of noise, and spans so many variables.
    programme_eigenvalue: float = 1.5
    programme_variables: float = 4.0
    # A target has no more independent rows than so many for each event: each large innovation.
    rows_per_event: float = 8.0
    # The height of a family's columns. Taller columns have wider priors.
    contemporaneous_scale: float = 10.0
    hidden_input_scale: float = 3.0
    trend_scale: float = 2.0

    # Each regulator's rate of regulating is log-normal, with one of these spreads.
    hub_spreads: tuple[float, ...] = (0.4, 1.0, 2.0)
    fewest_targets: float = 0.05
    highest_rate: float = 0.4
    hub_evidence_weight: float = 0.7
    hub_discount: float = 0.5
    calibration_exponent: float = 0.75

    # A model that holds has at least this share of its edges recur. The odds that it holds.
    least_recurrence: float = 0.2
    model_odds: float = 1000.0

    # Fast effects. A number and a whole one are the half-way point and steepness of a Hill curve.
    # The held-out correlation of the residuals, for fast effects to be at work, and widespread.
    fast_residual: tuple[float, int] = (0.05, 4)
    widespread_residual: tuple[float, int] = (0.06, 6)
    # A lone pair is fast if its residuals correlate this well in each half, and by so many errors.
    lone_pair: tuple[float, float] = (0.5, 3.0)
    # The correlation of successive changes, for the sampling to resolve the dynamics.
    resolved_smoothness: tuple[float, int] = (0.5, 8)
    # The share of the eigenvalues that are capped, and at what multiple of the next.
    spectrum_cap: tuple[float, float] = (0.05, 1.5)
    # The deconfounded correlation of two variables, for them to be linked. It is never under so
    # many of its standard errors.
    linked_correlation: tuple[float, int] = (0.4, 6)
    linked_errors: float = 3.0
    # How often a target hears its fellow targets' regulators.
    regulon_passes: int = 2
    # The log odds of a direction per standard error of lead, and the most errors that count.
    lead_weight: float = 0.3
    most_lead: float = 5.0
    least_lead: float = 0.01
    # Added to each direction's probability from the other evidence, before the two are compared.
    direction_pseudocount: float = 0.7
    sure_direction: float = 0.8

    # Perturbations. By chance a contrast is Student's t with this freedom; a response is so much
    # wider. A direct target responds with one probability, and one on a path with another.
    contrast_freedom: float = 8.0
    response_scale: float = 6.0
    direct_response: float = 0.8
    path_response: float = 0.6
    # Beside a variable's expected targets: those that the courses miss, and variables that respond
    # through no known path.
    unseen_share: float = 0.07
    indirect_share: float = 0.05
    # Across steady samples: an edge's log odds per standard error of its slope, the errors at which
    # they are even, and the most that count. Then the log odds for a sign that the courses share.
    steady_slope: tuple[float, float, float] = (0.5, 1.5, 5.0)
    steady_sign: float = 1.0

    # Known targets vote with this power of their correlation, after this cap on the spectrum.
    activity_power: int = 4
    activity_cap: tuple[float, float] = (0.2, 1.0)
    unsupported_vote: float = 0.3
    # Where stand-ins are rife, what is left of other evidence on a regulator with known targets.
    own_level_weight: float = 0.1

    # 0/1 data: the odds of one more regulator, the target's own weight beside all other sources',
    # and a lag's weight beside the next shorter one's.
    one_more_regulator: float = 0.75
    self_weight: float = 0.25
    longer_lag_weight: float = 0.25
    # The rates that a variable may have, of slips from its rule and of holding its value.
    slip_rates: tuple[float, ...] = tuple(0.002 * 125 ** (step / 5) for step in range(6))
    hold_rates: tuple[float, ...] = (0, 0.2, 0.4, 0.6, 0.75, 0.85, 0.92, 0.96, 0.98)
    flip_limits: tuple[float, float] = (1e-4, 0.25)
    free_table_share: float = 0.2


class Effort(NamedTuple):
    most_readings: float  # targets x rows; smaller data can afford more
    chains: tuple[int, ...]  # per target, in each round
    # Per target, in the rounds that learn the priors and in the last. Screening drops the rest.
    candidates: tuple[int, int]


@dataclass(frozen=True)
class Budget:
    """How much is computed. More comes closer to the same posterior."""

    efforts: tuple[Effort, ...] = (
        Effort(20_000, (2, 2, 2, 2, 2, 12), (160, 160)),
        Effort(50_000, (1, 1, 1, 2, 6), (160, 160)),
        Effort(1_500_000, (1, 1, 1, 3), (64, 160)),
        Effort(math.inf, (1, 1, 1, 3), (48, 48)),
    )
    fewest_candidates: int = 8
    sweeps: int = 15
    burn_in: int = 3
    product_candidates: int = 5
    programmes: int = 3
    hidden_inputs: int = 80
    hidden_input_ends: int = 60
    hidden_input_slots: int = 8
    rows_for_noise: int = 2000
    # The most numbers in one target's columns, which binds only in very long series, and in a
    # chunk's.
    target_cells: int = 9_000_000
    chunk_cells: int = 3_000_000
    # The draws that the fitted model keeps of each target.
    draws: int = 20
    # The targets on which the halves of the data are compared, and the sweeps and rows of each.
    tested_targets: int = 400
    half_sweeps: int = 10
    half_rows: int = 4000
    # The closest same-time partners that are weighed against each other.
    neighbours: int = 32

    # 0/1 data: chains and their rounds, for ordinary data and for those that would take longer
    # than so many seconds.
    ordinary_chains: tuple[int, int] = (4, 48)
    large_chains: tuple[int, int] = (2, 24)
    ordinary_seconds: float = 30.0
    # Past so many terms, a short first search of them all picks each target's shortlist.
    most_terms: int = 128
    shortlist: int = 64


@dataclass(frozen=True)
class Settings:
    """What one run works under. None stands for the default of the kind of data."""

    hyper: Hyperparameters = Hyperparameters()
    budget: Budget = Budget()
    max_lag: int | None = None
    max_regulators: int | None = None
