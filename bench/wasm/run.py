"""Times the sample wasm mod beside its twin in script and the same C compiled natively."""

import subprocess
import sys
from pathlib import Path

build = Path(sys.argv[1])
subprocess.run(["cmake", "--build", build, "--target", "bsm_bench_wasm"], check=True, stdout=sys.stderr)
sys.exit(subprocess.run([build / "bench" / "wasm" / "bsm_bench_wasm"]).returncode)
