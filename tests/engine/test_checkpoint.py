import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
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


def test_a_checkpoint_from_other_code_of_the_same_version_is_refused(data, tmp_path, monkeypatch):
    lagwire.mibni(data, checkpoint=tmp_path)
    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda p: read(p) + b"#" * (p.name == "mibni.py"))
    with pytest.raises(InputError, match="another version"):
        lagwire.mibni(data, checkpoint=tmp_path)


def test_a_checkpoint_from_other_replicates_of_the_same_means_is_refused(data, tmp_path):
    def averaged(count):
        return data.replace(
            design=replace(data.design, replicates=np.full(data.values.shape, count))
        )

    lagwire.mibni(averaged(2), checkpoint=tmp_path)
    with pytest.raises(InputError, match="other data"):
        lagwire.mibni(averaged(3), checkpoint=tmp_path)
