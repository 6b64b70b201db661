import networkx as nx
import openpyxl
import pandas as pd
import pytest

from lagwire import InputError, evaluate
from lagwire.evaluation import read_reference
from lagwire.formats.edge_lists import read_edges
from lagwire.formats.tables import save_table

SIGNED = {("A", "B", 1), ("B", "C", -1)}
UNSIGNED = {("A", "B", 0), ("B", "C", 0)}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="network.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def edges_of(path):
    return list(read_reference(path).itertuples(index=False, name=None))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A\tB\t1\nB\tC\t1\nA\tC\t0\n", UNSIGNED),
        ("A\tB\t+\nB\tC\t-\n", SIGNED),
        ("A\tB\t1\nB\tC\t-1\n", SIGNED),
        ("A\tB\nB\tC\n", UNSIGNED),
        ("A B\nB C\n", UNSIGNED),
        ("Gene1,Gene2,Type\nA,B,+\nB,C,-\nA,B,+\n", SIGNED),
        ("Gene1,Gene2\nA,B\nB,C\n", UNSIGNED),
        ("source\ttarget\tsign\nA\tB\t0\nB\tC\t0\n", UNSIGNED),
        ("Target;TF;Effect\nB;A;activation\nC;B;Repression\n", SIGNED),
        ("upstream,downstream,real\nA,B,TRUE\nB,C,TRUE\nA,C,FALSE\n", UNSIGNED),
        ("A\tB\t+\nA\tB\t-\nB\tC\t+-\n", UNSIGNED),
        ("Gene1\tGene2\nGene2\tGene3\n", {("Gene1", "Gene2", 0), ("Gene2", "Gene3", 0)}),
        ("source\ttarget\nsource\tTF\n", {("source", "TF", 0)}),
        ("TF\tto\t1\nA\tB\t\u22121\n", {("TF", "to", 1), ("A", "B", -1)}),
        ('"from" "to" "sign"\n"1" "A" "B" 1\n"2" "B" "C" -1\n', SIGNED),
        (",A,B,C\nA,0,1,0\nB,0,0,-1\nC,0,0,0\n", SIGNED),
        ("A\tB\tC\nA\t0\t1\t0\nB\t0\t0\t1\nC\t0\t0\t0\n", UNSIGNED),
        ("targets/regulators,A,B,C\nA,0,0,0\nB,1,0,0\nC,0,-1,0\n", SIGNED),
        ("cols regulators/rows targets,A,B,C\nA,0,0,0\nB,1,0,0\nC,0,1,0\n", UNSIGNED),
        ("from\\to,A,B,C\nA,,+,\nB,,,-\nC,,,\n", SIGNED),
        ("A,B,C,from/to,remark\n0,1,0,A,x\n0,0,1,B,\n0,0,0,C,y\n", UNSIGNED),
        (",A,B\nB,1,0\nC,0,1\nD,0,0\n", UNSIGNED),
        ("source,target,weight,resources\nA,B,1,x\nB,C,-1,y\n", SIGNED),
        ("tf,confidence,target,mor\nA,A,B,1\nB,D,C,-1\n", SIGNED),
        ("A,B,required\nB,C,2\nC,A,forbidden\n", UNSIGNED),
        ("NA\t001\n001\tnull\n", {("NA", "001", 0), ("001", "null", 0)}),
    ],
)
def test_references_as_people_write_them(saved, text, expected):
    assert sorted(edges_of(saved(text))) == sorted(expected)


def test_models_and_interaction_files_are_references(saved):
    model = saved("targets, factors\nA, 1\nB, A\nC, !B\n", "rules.bnet")
    assert set(edges_of(model)) == SIGNED
    assert set(edges_of(saved("A\tactivates\tB\nB\tinhibits\tC\n", "edges.sif"))) == SIGNED


@pytest.mark.parametrize("header", ["", "Gene1\tGene2\tEdgeWeight\n", "TF\ttarget\timportance\n"])
def test_other_tools_rankings_are_read(saved, header):
    ranking = saved(f"{header}A\tC\t0.1\nA\tB\t0.9\nB\tC\t0,8\n", "ranking.tsv")
    result = evaluate(ranking, saved("A\tB\nB\tC\n"))
    assert (result["aupr"], result["precision"]) == (1, 2 / 3)
    assert "`threshold=`" in result.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A\nB\n", "no list of edges"),
        ("A\tB\t1\nB\t\t1\n", "edge 2 lacks"),
        ("A\tB\tn/a\nB\tC\t1\n", "edge 1 has 'n/a'"),
        ("A\tB\t1\nB\tC\tperhaps\n", "edge 2 has 'perhaps'"),
    ],
)
def test_a_broken_reference_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_reference(saved(text))


def test_the_public_references(public_data):
    assert len(edges_of(public_data / "dream4/DREAM4_GoldStandard_InSilico_Size100_1.tsv")) == 176
    beeline = public_data / "beeline_gsd/GroundTruthNetwork.csv"
    listed = [tuple(line.split(",")[:2]) for line in beeline.read_text().split()[1:]]
    assert len(edges_of(beeline)) == len(set(listed)) < len(listed)


def test_a_csv_gives_back_the_names_that_it_guarded_against_formulas(tmp_path):
    edges = [("=A1", "-ve", 1), ("'quoted", "@b", -1)]
    save_table(pd.DataFrame(edges, columns=["source", "target", "sign"]), tmp_path / "edges.csv")
    assert edges_of(tmp_path / "edges.csv") == edges


def test_gene_sets_and_graphs_are_references(saved):
    assert set(edges_of(saved("A\tfrom a screen\tB\nB\t\tC\t\n", "sets.gmt"))) == UNSIGNED
    graph = nx.DiGraph([("A", "B"), ("B", "C", {"weight": -1})])
    assert set(edges_of(graph)) == SIGNED
    assert set(edges_of(nx.Graph([("A", "B")]))) == {("A", "B", 0), ("B", "A", 0)}


def test_the_sheet_that_holds_the_network_is_found_or_asked_for(cli, saved, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"

    def add(name, *rows):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        book.save(path)

    add("rates", ["id", "rate"], *([name, 0.1] for name in "ABCD"))
    add("network", ["source", "target"], ["A", "B"], ["B", "C"])
    assert set(edges_of(path)) == UNSIGNED
    add("other", ["from", "to"], ["C", "A"])
    edges = saved("A\tB\nB\tC\n")
    assert "network, other. Choose one with --sheet" in cli("evaluate", edges, path).stderr
    assert "0 true and 2 false" in cli("evaluate", edges, path, "--sheet", "other").stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A,B\nB,C\n", {}),
        ("TF,target,weight\nA,B,required\nB,C,2.5\n", {"weight": ["required", 2.5]}),
        ("A,B,forbidden\nB,C,required\n", {"weight": ["forbidden", "required"]}),
        ("source,target,weight\nA,B,1\nB,C,-1\n", {"weight": [1, -1]}),
        ("A,B,+\nB,C,represses\n", {"sign": [1, -1]}),
        (",A,B,C\nA,0,3,0\nB,0,0,0.5\nC,0,0,0\n", {"weight": [3, 0.5]}),
    ],
)
def test_edges_keep_the_weights_or_signs_that_they_have(saved, text, expected):
    pairs = {"source": ["A", "B"], "target": ["B", "C"]}
    assert read_edges(saved(text)).to_dict("list") == pairs | expected


def test_a_gap_in_a_frame_is_no_name():
    with pytest.raises(InputError, match="edge 2 lacks"):
        read_reference(pd.DataFrame({"source": ["A", None], "target": ["B", "C"]}))
