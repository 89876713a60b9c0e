"""Prints the licences of all that is linked into bsm for `native` or `windows`. `./dev package` runs it."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

HEADERS = ["cli11", "libhwy", "nlohmann_json"]
NATIVE_LIBRARIES = ["antlr-cpp-runtime", "llvmdev", "wabt", "zlib"]
MINGW = ["mingw-w64-ucrt-x86_64-crt-git", "mingw-w64-ucrt-x86_64-winpthreads-git"]
WASMTIME = Path(__file__).parent.parent / "wasmtime"
HEADER = """bsm includes the software below.

It also includes parts of GCC's libraries, under the GCC Runtime Library Exception, which asks for no notice.
"""

type Component = tuple[str, list[Path]]


def conda_packages(prefix: Path, names: list[str]) -> Iterator[Component]:
    for name in names:
        (record,) = prefix.glob(f"conda-meta/{name}-[0-9]*.json")
        package = json.loads(record.read_text(encoding="utf-8"))
        folder = Path(package["extracted_package_dir"], "info", "licenses")
        files = [path for path in folder.rglob("*") if path.is_file()]
        if not files:
            sys.exit(f"{folder} is gone; remove {prefix}, so that ./dev downloads the toolchain again")
        yield f"{name} {package['version']} ({package['license']})", files


def output(*command: str) -> str:
    return subprocess.run(command, cwd=WASMTIME, check=True, stdout=subprocess.PIPE, text=True).stdout


def cargo(*arguments: str) -> str:
    return output("cargo", *arguments, "--locked", "--quiet")


def rust_library() -> Component:
    sysroot = Path(output("rustc", "--print=sysroot").strip())
    return "Rust's standard library (Apache-2.0)", [sysroot / "share/doc/rust/licenses/Apache-2.0.txt"]


def crates() -> Iterator[Component]:
    linked = set(cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none").splitlines())
    packages = json.loads(cargo("metadata", "--format-version=1", "--filter-platform=host-tuple"))["packages"]
    folders = {package["name"]: Path(package["manifest_path"]).parent for package in packages}
    for package in packages:
        if f"{package['name']} v{package['version']}" in linked:
            files = list(Path(package["manifest_path"]).parent.glob("LICEN[CS]E*"))
            # Some of Wasmtime's own crates leave its licence out.
            if not files and "LLVM-exception" in package["license"]:
                files = [folders["wasmtime"] / "LICENSE"]
            if not files:
                sys.exit(f"the crate {package['name']} has no licence file")
            yield f"{package['name']} {package['version']} ({package['license']})", files


def components(platform: str) -> Iterator[Component]:
    toolchain = Path(os.environ["CMAKE_PREFIX_PATH"])
    yield from conda_packages(toolchain, HEADERS)
    if platform == "windows":
        prepared = Path(os.environ["BSM_WINDOWS"])
        yield from conda_packages(prepared, MINGW)
        for folder in sorted(prepared.glob("windows/licenses/*")):
            yield folder.name, list(folder.iterdir())
    else:
        yield from conda_packages(toolchain, NATIVE_LIBRARIES)
        yield rust_library()
        yield from crates()


def main() -> None:
    users: defaultdict[str, list[str]] = defaultdict(list)
    for name, files in components(sys.argv[1]):
        for path in sorted(files):
            users[path.read_text(encoding="utf-8").strip("\n")].append(name)
    print(HEADER)
    for text, names in users.items():
        print("=" * 80, *names, "-" * 80, text, "", sep="\n")


if __name__ == "__main__":
    main()
