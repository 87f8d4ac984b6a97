import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from sensegraph._util.cache import Cache, Provenance


@dataclass(frozen=True)
class Record:
    values: np.ndarray
    names: list[str]


def made_by(model):
    return Provenance("vectors", 1, {"model": model})


def test_a_digest_follows_every_field_but_not_the_order_of_inputs():
    fields = [
        ("a", 1, {"x": "1"}),
        ("b", 1, {"x": "1"}),
        ("a", 2, {"x": "1"}),
        ("a", 1, {"y": "1"}),
    ]
    assert len({Provenance(*each).digest for each in fields}) == 4
    first, second = (Provenance("a", 1, dict.fromkeys(names, "1")) for names in ("xy", "yx"))
    assert first.digest == second.digest


@pytest.mark.parametrize("kind", ["array", "record"])
def test_entries_are_built_once_mended_and_evicted(tmp_path, kind):
    cache, built = Cache(tmp_path, most=2), []

    def get(model):
        def build():
            built.append(model)
            return np.full(99, ord(model))

        if kind == "array":
            return chr(cache.array(made_by(model), build)[50])
        return chr(cache.record(made_by(model), Record, lambda: Record(build(), [])).values[50])

    assert "".join(map(get, "ababcbca")) == "ababcbca"
    assert built == list("abca")
    (file,) = tmp_path.glob(f"*/{made_by('a').digest}.np?")
    file.write_bytes(file.read_bytes().replace(b"a\0", b"z\0"))
    assert get("a") == "a"
    assert len(list(tmp_path.glob("*/*.np?"))) == 2


def test_a_read_only_folder_is_read_and_not_written(tmp_path, read_only):
    Cache(tmp_path).array(made_by("a"), lambda: np.array([1]))
    script = f"""if True:
        import numpy, pathlib
        from sensegraph._util.cache import Cache, Provenance
        for model in "ab":
            wanted = Provenance("vectors", 1, dict(model=model))
            print(*Cache(pathlib.Path({str(tmp_path)!r})).array(wanted, lambda: numpy.array([2])))
    """
    command = [*read_only(tmp_path), sys.executable, "-c", script]
    assert subprocess.check_output(command).split() == [b"1", b"2"]
    assert len(list(tmp_path.glob("*/*.npy"))) == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_what_root_builds_belongs_to_the_folders_owner(tmp_path):
    os.chown(tmp_path, 1234, 1234)
    Cache(tmp_path / "cache").array(made_by("a"), lambda: np.array([1]))
    assert {file.stat().st_uid for file in tmp_path.rglob("*")} == {1234}
