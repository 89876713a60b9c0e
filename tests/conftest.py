from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--bsm", type=Path, required=True, help="the program to test")
    parser.addoption("--update", action="store_true", help="rewrite expected output instead of comparing")


@pytest.fixture(scope="session")
def bsm(request):
    return request.config.getoption("--bsm").resolve()


@pytest.fixture(scope="session")
def update(request):
    return request.config.getoption("--update")
