import pickle

import pytest
from pandas.testing import assert_frame_equal

import lagwire
from lagwire import InputError
from lagwire.engine.checkpoint import Stage


@pytest.fixture(scope="module")
def data():
    return lagwire.example("irma")


@pytest.mark.parametrize(
    ("example", "method"),
    [
        *(("irma", name) for name in lagwire.methods.NAMES),
        ("fission_yeast_trajectory", "posterior"),
    ],
)
def test_a_killed_run_resumes_to_the_same_result(example, method, tmp_path, monkeypatch):
    data, saves, save = lagwire.example(example), [], Stage.save

    def counted_save(*arguments):
        saves.append(save(*arguments))

    monkeypatch.setattr(Stage, "save", counted_save)
    whole = lagwire.infer(data, method, checkpoint=tmp_path)
    lost = sorted(tmp_path.glob("*.chunk"))[::2]
    for chunk in lost:
        chunk.unlink()
    saves.clear()
    resumed = lagwire.infer(data, method, checkpoint=tmp_path, jobs=1)
    assert len(saves) == len(lost) > 0
    assert_frame_equal(resumed.edges, whole.edges, check_exact=True)
    assert resumed.model == whole.model


@pytest.mark.parametrize("change", [{"seed": 1}, {"swap": False}, {"regulators": ["GAL4"]}, {}])
def test_a_checkpoint_of_another_run_is_refused(data, change, tmp_path):
    lagwire.mibni(data, checkpoint=tmp_path)
    other = data if change else data.replace(values=data.values + 1)
    with pytest.raises(InputError, match="other data, other options"):
        lagwire.mibni(other, checkpoint=tmp_path, **change)


@pytest.mark.parametrize("contents", [b"", b"not a chunk", pickle.dumps(print)])
def test_a_chunk_that_is_not_plain_arrays_is_refused(data, contents, tmp_path):
    lagwire.mibni(data, checkpoint=tmp_path)
    next(tmp_path.glob("*.chunk")).write_bytes(contents)
    with pytest.raises(InputError, match="is damaged"):
        lagwire.mibni(data, checkpoint=tmp_path)
