from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import beta

import lagwire
from lagwire.core.rules import signs, text
from tests.methods.boolean_data import coins, planted, rules_of, transitions


def boolnet(rscript, tmp_path, data, method):
    """Each gene's solutions, as its error, its inputs and a table with the first input highest."""
    np.savetxt(tmp_path / "states", np.c_[data.series_of_row, data.values], fmt="%d")
    code = f"""
    rows <- read.table('{tmp_path / "states"}')
    runs <- lapply(split(rows[-1], rows[[1]]), function(run) t(as.matrix(run)))
    found <- reconstructNetwork(unname(runs), method = '{method}', maxK = 3)$interactions
    for (gene in seq_along(found)) for (rule in found[[gene]])
      cat(gene, rule$error, '|', rule$input, '|', rule$func, '\\n')
    """
    solutions = {name: [] for name in data.variables}
    for line in rscript("BoolNet", code).splitlines():
        (gene, error), inputs, table = (list(map(int, part.split())) for part in line.split("|"))
        names = [data.variables[number - 1] for number in inputs if number]
        solutions[data.variables[gene - 1]].append((error, names, table))
    return solutions


def agrees(model, target, names, table):
    states = np.zeros((len(table), len(model.variables)))
    states[:, [model.variables.index(name) for name in names]] = list(
        product((0, 1), repeat=len(names))
    )
    values = model.step(states)[:, model.variables.index(target)]
    same = (values == table) | (np.array(table) < 0)
    return set(signs(model.rules[target])) == set(names) and same.all()


@pytest.mark.parametrize("points", [14, 66])
def test_bestfit_has_boolnets_errors_and_one_of_its_rules(rscript, tmp_path, points):
    data = lagwire.TimeSeries(np.random.default_rng(points).integers(2, size=(points, 14)))
    network = lagwire.bestfit(data)
    for target, solutions in boolnet(rscript, tmp_path, data, "bestfit").items():
        row = rules_of(network).loc[target]
        assert round((1 - row["accuracy"]) * (points - 1)) == solutions[0][0]
        assert any(agrees(network.model, target, *solution[1:]) for solution in solutions)
        assert row["tied"] == sum(2 ** table.count(-1) for _, _, table in solutions)


def test_reveal_gives_one_of_boolnets_solutions(rscript, tmp_path):
    data, _ = planted(0, variables=20)
    model = lagwire.reveal(data).model
    for target, solutions in boolnet(rscript, tmp_path, data, "reveal").items():
        assert any(agrees(model, target, *solution[1:]) for solution in solutions)


@pytest.mark.parametrize("method", ["reveal", "bestfit", "bibn"])
def test_exclusive_or_is_found_and_has_no_sign(method):
    now = coins("ABCD", 60)
    selected = lagwire.infer(transitions(now, {"T": now["B"] ^ now["D"]}), method).selected
    assert sorted(selected[["source", "sign"]].to_numpy().tolist()) == [["B", 0], ["D", 0]]


def test_reveal_says_when_no_rule_is_exact():
    now = coins("AB", 60)
    network = lagwire.reveal(transitions(now, {"T": now["A"] ^ (now.index == 7)}))
    assert rules_of(network).loc["T", "rule"] == "A"
    assert any("no exact rule for 1 variable" in note for note in network.notes)


def rules_by_size(now, size):
    """The predictions of every rule that depends on each of `size` inputs."""
    for names in combinations(now, size):
        entries = now[list(names)].to_numpy(int) @ 2 ** np.arange(size)
        for table in map(np.array, product((0, 1), repeat=2**size)):
            cube = table.reshape((2,) * size)
            if all(np.diff(cube, axis=axis).any() for axis in range(size)):
                yield table[entries]


def test_bibn_has_the_highest_posterior():
    sizes = set()
    for seed, noise in enumerate(np.linspace(0, 0.5, 24)):
        now = coins("ABCD", 50, seed)
        target = now["A"] & now["B"] ^ (np.random.default_rng([seed, 1]).random(50) < noise)
        options = []
        for size in range(3):
            errors = [(rule != target).sum() for rule in rules_by_size(now, size)]
            options.append(
                (beta(min(errors) + 1, 51 - min(errors)) / len(errors), size, min(errors))
            )
        network = lagwire.bibn(transitions(now, {"T": target}), regulators=list("ABCD"))
        errors = round(50 * (1 - rules_of(network).loc["T", "accuracy"]))
        assert (len(network.selected), errors) == max(options)[1:]
        sizes.add(len(network.selected))
    assert sizes == {0, 1, 2}


def test_models_are_drawn_evenly_and_independently_from_the_tied_rules(tmp_path):
    # A and B are never both on, so T fits OR and exclusive OR, of B or of its copy.
    now = {"A": [0, 1, 0, 0], "B": [0, 0, 1, 0], "copy": [0, 0, 1, 0]}
    after = {"T": [0, 1, 1, 0], "U": [0, 0, 1, 0], "even": [0, 0, 1, 1]}
    data = transitions(now, after)
    lagwire.bestfit(data, regulators=["A", "B", "copy"]).save(tmp_path / "result.json")
    network = lagwire.load(tmp_path / "result.json")
    assert rules_of(network).loc[["T", "U"], "tied"].tolist() == [4, 2]
    models = network.derive("models", count=1600, seed=1)
    draws = Counter((text(model.rules["T"]), model.rules["U"]) for model in models)
    assert len(draws) == 8
    assert all(150 < times < 250 for times in draws.values())
    for model in models[:20]:
        assert model.variables == data.variables
        assert (model.step(data.values[::2] == 1) == data.values[1::2])[:, 3:5].all()
    assert network.derive("models", count=5, seed=2) == network.derive("models", count=5, seed=2)
    with pytest.raises(lagwire.InputError, match="count"):
        network.derive("models", count=0)


@pytest.mark.parametrize("method", ["reveal", "bestfit"])
def test_a_search_of_hours_is_refused_with_the_ways_out(method):
    data = np.random.default_rng(0).integers(2, size=(100, 500))
    with pytest.raises(lagwire.InputError, match=r"would take.*`max_regulators=`.*`force=True`"):
        lagwire.infer(data, method, max_regulators=5)
