"""What the comparisons share: their options, running banrye, and telling the differences."""

import argparse
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MANUAL = ROOT / "docs/conformance.md"
PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Case:
    """One package or script, which the seed and its number determine."""

    seed: int
    number: int
    kind: str

    @property
    def name(self) -> str:
        return f"{self.number:03}-{self.kind.replace('/', '-')}"

    def random(self) -> Random:
        return Random(f"{self.seed} {self.number}")


@dataclass(frozen=True)
class Difference:
    words: str
    # banrye's result, where a row of the manual could excuse it.
    ours: str | None = None


@dataclass
class Outcome:
    differences: list[Difference] = field(default_factory=list)
    # What was compared, so that a run shows that it compared something.
    counts: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Report:
    """What `verify` said. A run that did not end has no status."""

    status: int | None
    rows: list[dict[str, Any]]
    errors: str


@dataclass(frozen=True)
class Banrye:
    command: Path
    cache: Path

    def verify(self, package: Path) -> Report:
        own = {"BANRYE_CACHE": str(self.cache), "BANRYE_STATE": str(self.cache / "state")}
        try:
            run = subprocess.run(
                [self.command, "verify", package, "--only", "corpus", "--json", "--jobs", "1"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=os.environ | own,
                errors="replace",
                timeout=PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Report(None, [], f"no end after {PATIENCE_SECONDS} s")
        rows = [json.loads(it) for it in run.stdout.split("\n") if it]
        return Report(run.returncode, rows, run.stderr)


Compare = Callable[[Case, Path, Banrye], Outcome]


def require(tool: str) -> None:
    """Starts again under the Python that .ci/install made, if this one lacks the tool."""
    if importlib.util.find_spec(tool):
        return
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    environment = Path(os.environ.get("BANRYE_TOOLS") or cache / "banrye-ci") / "python"
    python = environment / "bin/python"
    if python.exists() and Path(sys.prefix).resolve() != environment.resolve():
        os.execv(python, [str(python), *sys.argv])
    print(f"{tool} is not installed. docs/conformance.md says how to get it.", file=sys.stderr)
    sys.exit(2)


def meant_differences() -> set[tuple[str, str]]:
    """Each kind in the manual's tables, with what banrye says of it."""
    rows = re.findall(
        r"^\| (`[^|]+) \| ([\w ]+) \| .+ \|$", MANUAL.read_text("utf-8"), re.MULTILINE
    )
    return {(kind, ours) for kinds, ours in rows for kind in re.findall("`(.+?)`", kinds)}


def cases(kinds: list[str], seed: int) -> Iterator[Case]:
    """Every kind comes once before any comes again."""
    random, number = Random(seed), 0
    while True:
        for kind in random.sample(kinds, len(kinds)):
            number += 1
            yield Case(seed, number, kind)


def parse_options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--banrye", default=str(ROOT / "target/debug/banrye"), metavar="PATH")
    add("--seed", type=int, default=1, metavar="N")
    add("--count", type=int, default=300, metavar="N")
    add("--only", type=re.compile, default="", metavar="REGEX", help="of those, run these names")
    add("--keep", type=Path, metavar="DIR", help="copy here what differs, or all that --only names")
    add("--jobs", type=int, default=os.cpu_count() or 1, metavar="N")
    options = parser.parse_args()
    command = shutil.which(options.banrye)
    if command is None:
        parser.error(f"{options.banrye} is not a program: run `cargo build`, or pass --banrye")
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists: give --keep a new folder")
    options.banrye = Path(command).absolute()
    return options


def compare_in(scratch: Path, compare: Compare, command: Path, case: Case) -> Outcome:
    (scratch / case.name).mkdir()
    return compare(case, scratch / case.name, Banrye(command, scratch / "cache"))


def run(description: str | None, tool: str, kinds: list[str], compare: Compare) -> int:
    """Compares the cases that the command line asks for. A kind is NAME or NAME/VARIANT."""
    options = parse_options(description)
    require(tool)
    # Both tools then find this Python, and no version manager's slow stand-in for it.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    first = (case for _, case in zip(range(options.count), cases(kinds, options.seed)))
    chosen = [case for case in first if options.only.search(case.name)]
    if not chosen:
        print("No case is chosen: raise --count, or widen --only.", file=sys.stderr)
        return 2
    meant, started = meant_differences(), time.monotonic()
    counts: Counter[str] = Counter()
    differing, excused = 0, 0
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(partial(compare_in, Path(scratch), compare, options.banrye), chosen)
        for case, outcome in zip(chosen, outcomes):
            name = case.kind.partition("/")[0]
            unmeant = [it for it in outcome.differences if (name, it.ours) not in meant]
            for difference in unmeant:
                print(f"{case.name}: {difference.words}", flush=True)
            differing += bool(unmeant)
            excused += bool(outcome.differences) and not unmeant
            counts += outcome.counts
            if options.keep and (unmeant or options.only.pattern):
                shutil.copytree(Path(scratch, case.name), options.keep / case.name, symlinks=True)
    print(
        f"{differing} of {len(chosen)} differ from {tool}, and {excused} more as the manual says.",
        f"Seed {options.seed}, {time.monotonic() - started:.0f} s.",
    )
    print("; ".join(f"{what}: {count}" for what, count in sorted(counts.items())))
    return 1 if differing else 0
