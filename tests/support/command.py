import os
import subprocess
import sys


def medsway_command(*words):
    return [sys.executable, "-m", "medsway", *map(str, words)]


def run_cli(*words, status=0, env=None, **more):
    done = subprocess.run(
        medsway_command(*words), capture_output=True, text=True, timeout=600, env={**os.environ, **(env or {})}, **more
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done
