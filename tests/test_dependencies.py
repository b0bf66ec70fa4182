import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from pyengines import InputError, errors
from pyengines.records.charsets import decode

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize("name", errors.LIBRARIES)
def test_a_library_is_installed_for_just_the_pythons_that_its_message_names(name):
    extra, newest = errors.LIBRARIES[name]
    listed = PROJECT["optional-dependencies"][extra[1:-1]] if extra else PROJECT["dependencies"]
    own = [Requirement(text) for text in listed if text.lower().startswith(name.lower())]
    for minor, count in ((newest, 1), (newest + 1, 0)):
        assert sum(each.marker.evaluate({"python_version": f"3.{minor}"}) for each in own) == count


def test_a_python_that_is_too_new_reads_utf8_and_is_told_what_the_rest_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardetng_py", None)
    monkeypatch.setattr(errors, "sys", SimpleNamespace(version_info=SimpleNamespace(minor=99)))
    assert decode("René".encode()) == "René"
    with pytest.raises(InputError, match=r"not UTF-8 needs .* Python 3\.99; .*--python 3\.\d+"):
        decode("René".encode("cp1252"))
