from pathlib import Path

import pytest
import wine


def pytest_addoption(parser):
    parser.addoption("--bsm", type=Path, required=True, help="the program to test")
    parser.addoption("--windows", type=Path, help="test this package for Windows instead, under Wine")
    parser.addoption("--update", action="store_true", help="rewrite expected output instead of comparing")


@pytest.fixture(autouse=True)
def no_installed_games(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    """bsm would find the games that the developer has installed, and fill their cache."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BSM_CACHE_DIR", str(tmp_path / "home" / "cache"))
    for variable in ("XDG_DATA_HOME", "USERPROFILE", "OneDrive", "ProgramFiles", "ProgramFiles(x86)"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture(scope="session")
def native_bsm(request):
    return request.config.getoption("--bsm").resolve()


@pytest.fixture(scope="session")
def on_windows(request):
    return request.config.getoption("--windows") is not None


@pytest.fixture(scope="session")
def bsm(request, native_bsm, on_windows, tmp_path_factory):
    if on_windows:
        with wine.running(request.config.getoption("--windows"), tmp_path_factory.mktemp("wine")) as program:
            yield program
    else:
        yield native_bsm


@pytest.fixture(scope="session")
def update(request):
    return request.config.getoption("--update")
