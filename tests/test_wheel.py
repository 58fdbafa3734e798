"""What an installation outside the checkout gets."""

import tomllib
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PACKAGES = ("corpus", "index", "bot", "webhooks", "wengu")


def test_the_wheel_holds_every_source_and_data_file_and_nothing_else(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = (path for package in PACKAGES for path in (ROOT / package).rglob("[!.]*.*"))
    assert held == {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"}


def test_the_lock_satisfies_every_dependency_and_has_no_torch():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    locked = [Requirement(line) for line in lines if "==" in line]
    versions = {canonicalize_name(one.name): next(iter(one.specifier)).version for one in locked}
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for wanted in map(Requirement, declared):
        assert versions[canonicalize_name(wanted.name)] in wanted.specifier
    assert versions.keys().isdisjoint({"torch", "onnx", "transformers"})
