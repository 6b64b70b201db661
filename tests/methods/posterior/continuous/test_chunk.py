import numpy as np

from lagwire.methods.posterior.continuous.chunk import moves_with


def test_leads_match_a_plain_version():
    rng = np.random.default_rng(0)
    values, steps = rng.normal(size=(50, 7)).cumsum(axis=0).astype("f"), rng.random(49) < 0.8
    found = np.empty((2, 1, 6))
    ends = np.array([0]), np.arange(1, 7)[None]
    moves_with(values.T.copy(), *ends, steps[None].astype("f"), *found)
    together, lead = found[:, 0]
    changes, levels = np.diff(values, axis=0)[steps], (values[1:] + values[:-1])[steps]
    unit = changes / np.linalg.norm(changes, axis=0)
    np.testing.assert_allclose(together, unit[:, 0] @ unit[:, 1:], atol=1e-5)
    sign = np.sign(together)
    ahead = (sign * levels[:, 1:] - levels[:, :1]) * (sign * changes[:, 1:] + changes[:, :1])
    np.testing.assert_allclose(lead, ahead.sum(axis=0) / np.linalg.norm(ahead, axis=0), atol=1e-4)
