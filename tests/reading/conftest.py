import pytest

import lagwire


@pytest.fixture
def write(tmp_path):
    """Save a file. In text, ` / ` ends a line."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        is_text = isinstance(content, str)
        path.write_bytes(content.replace(" / ", "\n").encode() if is_text else content)
        return path

    return save


@pytest.fixture
def read(write):
    return lambda content, **options: lagwire.read(write(content), **options)


@pytest.fixture
def refusal(read):
    """The message with which a file is refused."""

    def message(content, **options):
        with pytest.raises(lagwire.InputError) as caught:
            read(content, **options)
        return str(caught.value)

    return message
