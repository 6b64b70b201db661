import pytest

from lagwire import InputError
from lagwire.reading import read_names, read_table, read_text


@pytest.mark.parametrize(
    "content",
    [
        "source,target,sign / NA,007,+ / B,C,",
        "My edges / Saved,in May /  / source ;target;sign; / NA; 007;+; / ;;; / B;C;;",
        "# a comment / source\ttarget\tsign / NA\t007\t+ / B\tC",
        "source target sign\r\nNA 007 +\r\nB C".encode("utf-16"),
    ],
)
def test_a_side_table_keeps_its_cells_as_text(write, content):
    table = read_table(write(content))
    assert table.to_dict("list") == {
        "source": ["NA", "B"],
        "target": ["007", "C"],
        "sign": ["+", ""],
    }


def test_a_table_without_a_header_keeps_a_short_first_row(write):
    table = read_table(write("A,B / B,C,+ / C,A,-"), header=False)
    assert table.to_numpy().tolist() == [["A", "B", ""], ["B", "C", "+"], ["C", "A", "-"]]


@pytest.mark.parametrize(
    "content", ["NA / Gene B /  / 007 ", "NA, Gene B, 007", "NA\tx / Gene B\ty / 007\tz"]
)
def test_names_from_a_file(write, content):
    assert read_names(str(write(content))) == ["NA", "Gene B", "007"]


def test_names_from_text():
    assert read_names("A, B,") == ["A", "B"]
    assert len(read_names(",".join(f"G{number}" for number in range(999)))) == 999
    with pytest.raises(InputError, match=r"Cannot read absent\.txt"):
        read_names("absent.txt")


def test_text_loses_its_mark_and_its_line_ends(write):
    assert read_text(write("µ\r\nb\r".encode("utf-8-sig"))) == "µ\nb\n"
