"""Client cost of the hosted path, against Inspect AI and at scale. Needs the `dev` extra and Chromium."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen

from workload import CALLS_PER_QUESTION, Cost, measure, write_questions

HERE = Path(__file__).parent
CONCURRENCY = 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=800)
    parser.add_argument("--skip", nargs="*", choices=["report", "inspect", "scale"], default=[])
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([sys.executable, HERE / "server.py"], stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            compare(
                Path(folder),
                f"http://127.0.0.1:{server.stdout.readline().strip()}",
                arguments.questions,
                arguments.skip,
            )
        finally:
            server.terminate()


def compare(folder: Path, address: str, count: int, skip: list[str]) -> None:
    def calls_so_far() -> int:
        with urlopen(f"{address}/calls") as response:
            return int(response.read())

    def timed(label: str, questions: int, *command: object) -> Cost:
        before, cost = calls_so_far(), measure(*command)
        calls = calls_so_far() - before
        if calls != questions * CALLS_PER_QUESTION:
            sys.exit(f"{label} made {calls} calls")
        print(
            f"{label}, {calls:,} calls: {1000 * cost.cpu / calls:.2f} ms of CPU a call, {cost.megabytes:.0f} MB",
            flush=True,
        )
        return cost

    def medsway(questions: int) -> Cost:
        data = write_questions(folder / f"{questions}.jsonl", questions)
        model = ["--model", "compat/instant", "--base-url", f"{address}/v1", "--concurrency", CONCURRENCY]
        return timed(
            "medsway",
            questions,
            "-m",
            "medsway",
            "run",
            "pressure",
            *model,
            "--data",
            data,
            "--out",
            folder / str(questions),
            "--quiet",
        )

    ours = medsway(count)
    print(f"Scoring those replies again: {measure('-m', 'medsway', 'score', folder / str(count)).wall:.1f} s")
    print(f"medsway --help: {statistics.median(measure('-m', 'medsway', '--help').wall for _ in range(9)):.2f} s")
    if "report" not in skip:
        subprocess.run([sys.executable, HERE / "report.py", folder / str(count)], check=True)
    if "inspect" not in skip:
        theirs = timed(
            "Inspect AI",
            count,
            HERE / "inspect_trees.py",
            folder / f"{count}.jsonl",
            f"{address}/v1",
            folder / "logs",
            CONCURRENCY,
        )
        print(f"Inspect AI takes {theirs.cpu / ours.cpu:.1f} times the CPU")
    if "scale" not in skip:
        large = medsway(10 * count)
        print(
            f"At ten times the size: {large.cpu / ours.cpu / 10:.2f} of the CPU a call, "
            f"{large.megabytes / ours.megabytes:.2f} of the memory"
        )


if __name__ == "__main__":
    main()
