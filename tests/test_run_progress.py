import os
import pty
import select
import subprocess
from pathlib import Path

BASE = Path(__file__).parent / "base"


def test_a_long_run_shows_progress_on_a_terminal(bsm):
    terminal, device = pty.openpty()
    command = [bsm, "run", BASE, "--days", "2000000000"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=device) as run:
        shown = b""
        while b" s left" not in shown and select.select([terminal], [], [], 60)[0]:
            shown += os.read(terminal, 1000)
        run.kill()
    assert b" of 2000000000, about " in shown
