"""Runs JVMs under each profiler, and prints what is measured."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
JARS = [f"/usr/share/java/{name}.jar" for name in ("h2", "tomcat10-embed-core", "tomcat10-annotations-api")]
LONGEST_RUN_SECONDS = 300

T = TypeVar("T")


@dataclass(frozen=True)
class Profiler:
    """How to have it record CPU time from launch, and to start on CPU time and allocation in a running JVM."""

    name: str
    flags: Callable[[str], list[str]]
    start: Callable[[int], list[str]]
    thread_prefix: str = ""


@dataclass
class Progress:
    rounds: int
    at_ns: int
    longest_gap_ns: int


@dataclass
class Jvm:
    process: "subprocess.Popen[str]"

    def progress(self) -> Progress:
        assert self.process.stdin and self.process.stdout
        print(file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.startswith("progress "):
                return Progress(*map(int, line.split()[1:]))
        raise RuntimeError(f"the JVM ended: {self.process.args!r}")

    def cpu_seconds(self, thread_prefix: str = "") -> float:
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        chosen = [task for task in tasks if (task / "comm").read_text().startswith(thread_prefix)]
        return sum(int((task / "schedstat").read_text().split()[0]) for task in chosen) / 1e9


class Rig:
    def __init__(self, jdk: Path, peer: Path | None, folder: Path, repeats: int, seconds: int) -> None:
        self.jdk, self.folder, self.repeats, self.seconds = jdk, folder, repeats, seconds
        self.libraries = {"Candor": ROOT / "dist/lib/libcandor.so"}
        self.jars = [*JARS, str(ROOT / "dist/lib/candor.jar")]
        self.command = str(ROOT / "dist/bin/candor")
        self.candor = Profiler(
            "Candor",
            lambda options: [f"-agentpath:{ROOT}/dist/lib/libcandor.so=loglevel=off,file=out.collapsed,{options}"],
            lambda pid: [self.command, "start", str(pid), "-e", "cpu+alloc", "-o", f"{folder}/out.pb.gz"],
            "candor-",
        )
        jcmd = str(jdk / "bin/jcmd")
        self.jfr = Profiler(
            "JFR",
            lambda _: ["-XX:StartFlightRecording=settings=profile,filename=out.jfr"],
            lambda pid: [jcmd, str(pid), "JFR.start", "name=bench", "settings=profile"],
        )
        self.samplers = [self.candor]
        if peer:
            self.libraries["async-profiler"] = peer
            self.jars.append(str(peer.parent.parent / "jar/async-profiler.jar"))
            asprof = str(peer.parent.parent / "bin/asprof")
            self.samplers.append(Profiler(
                "async-profiler",
                lambda _: [f"-agentpath:{peer}=start,event=cpu,quiet,collapsed,file=out.collapsed"],
                lambda pid: [asprof, "start", "-e", "cpu", "--alloc", "512k", "-f", f"{folder}/out.jfr", str(pid)],
                "Async-prof",
            ))
        sources = [*map(str, (ROOT / "bench/programs").glob("*.java")), str(ROOT / "examples/Shop.java")]
        self.run([str(jdk / "bin/javac"), "-cp", ":".join(JARS), "-d", ".", *sources])
        self.run(["g++", "-O2", "-shared", "-fPIC", str(ROOT / "bench/handler_timer.cc"), "-o", "timer.so"])
        self.run(["g++", "-std=c++20", "-O2", "-shared", "-fPIC", f"-I{jdk}/include", f"-I{jdk}/include/linux",
                  str(ROOT / "bench/floor_agent.cc"), "-o", "floor.so"])

    def run(self, command: list[str]) -> str:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=LONGEST_RUN_SECONDS)
        if done.returncode != 0:
            raise RuntimeError(f"{command} failed: {done.stdout}{done.stderr}")
        return done.stdout

    def seconds_to_run(self, command: list[str]) -> float:
        start = time.perf_counter()
        self.run(command)
        return time.perf_counter() - start

    def java(self, *arguments: str) -> list[str]:
        return [str(self.jdk / "bin/java"), "-cp", ":".join([".", *self.jars]), *arguments]

    @contextmanager
    def started(self, command: list[str]) -> Iterator[Jvm]:
        with subprocess.Popen(command, cwd=self.folder, text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            try:
                yield Jvm(process)
            finally:
                process.kill()


def in_turns(runs: Mapping[str, Callable[[], T]], repeats: int) -> dict[str, list[T]]:
    """Each once, then again in reverse, so that a drift of the machine falls on all alike."""
    results: dict[str, list[T]] = {name: [] for name in runs}
    for turn in range(repeats):
        for name in list(runs)[::-1 if turn % 2 else 1]:
            results[name].append(runs[name]())
    return results


def spread(values: Sequence[float], decimals: int = 1) -> str:
    """The median and, in brackets, the quartiles."""
    low, middle, high = statistics.quantiles(values, method="inclusive")
    return f"{middle:.{decimals}f} ({low:.{decimals}f} to {high:.{decimals}f})"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def begin_table() -> None:
    print_heading("Median (quartiles)", "Candor", "async-profiler", "JFR", "Candor over async-profiler")


def row(measure: str, results: dict[str, list[float]], decimals: int = 1) -> None:
    cells = [spread(results[name], decimals) if name in results else "" for name in ("Candor", "async-profiler", "JFR")]
    peers = results.get("async-profiler", [])
    ratios = [ours / theirs for ours, theirs in zip(results["Candor"], peers)] if peers and min(peers) > 0 else []
    print_row(measure, *cells, spread(ratios, 2) if ratios else "")
