import pytest

import lagwire
from lagwire import InputError, simulation

DATA = simulation.linear(variables=6, max_lag=1).data
MEMBERS = ["clr", "mrnet", "tdaracne"]


def column(network, name):
    return network.edges.set_index(["source", "target"])[name].sort_index()


@pytest.fixture(scope="module")
def members():
    return [lagwire.infer(DATA, name) for name in MEMBERS]


def test_strength_is_the_mean_share_of_each_members_best(members):
    scores = [column(member, "score").clip(lower=0) for member in members]
    network = lagwire.community(DATA, methods=MEMBERS)
    expected = sum(score / score.max() for score in scores) / 3
    assert list(column(network, "score")) == pytest.approx(list(expected))


def test_rank_is_the_mean_rank_with_ties_shared(members):
    network = lagwire.community(DATA, methods=MEMBERS, combine="rank")
    expected = sum(column(member, "score").rank() for member in members) / 3 / 30
    assert list(column(network, "score")) == pytest.approx(list(expected))


def test_most_members_or_a_threshold_select(members):
    votes = sum(column(member, "selected").astype(int) for member in members)
    network = lagwire.community(DATA, methods=MEMBERS)
    assert list(column(network, "votes")) == list(votes)
    assert list(column(network, "selected")) == list(votes >= 2)
    edges = lagwire.community(DATA, methods=MEMBERS, threshold=0.3).edges
    assert list(edges["selected"]) == list(edges["score"] >= 0.3)


def test_one_member_keeps_its_signs_and_its_lags_in_time_units():
    data = DATA.replace(times=DATA.times * 5)
    alone = lagwire.tdaracne(data, max_lag=2)
    together = lagwire.community(data, methods=["tdaracne"], max_lag=2)
    kept = ["source", "target", "sign", "lag"]
    assert len(alone.selected) > 0
    assert together.selected[kept].equals(alone.selected[kept])


def test_it_has_a_direction_only_if_a_member_does():
    assert not lagwire.community(DATA, methods=["clr", "aracne"]).directed
    assert lagwire.community(DATA, methods=MEMBERS).directed


@pytest.mark.parametrize("methods", [[], ["community"], ["clr", "nope"]])
def test_members_must_be_other_methods(methods):
    with pytest.raises(InputError, match="method"):
        lagwire.community(DATA, methods=methods)


def test_mider_gives_its_strength_to_the_mean_and_its_score_to_the_rank():
    data = lagwire.example("repressilator")
    alone = lagwire.mider(data)
    by_strength, by_rank = (
        list(column(lagwire.community(data, methods=["mider"], combine=combine), "score"))
        for combine in ("strength", "rank")
    )
    strength = column(alone, "strength")
    assert by_strength == pytest.approx(list(strength / strength.max()))
    assert by_rank == pytest.approx(list(column(alone, "score").rank(pct=True)))
