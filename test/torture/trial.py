"""Carries out one run, and judges it."""

import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from plan import EXIT_CODES, Run

PATIENCE_SECONDS = 60
# What a JVM prints without an agent too. JDK 8's launcher earns two of the first from -Xcheck:jni.
LAUNCHERS_WARNING = ("WARNING in native method: JNI call made without checking exceptions when required to "
                     "from CallStaticObjectMethod\n")
JVMS_OWN_REMARKS = re.compile(r"CodeCache|CodeHeap|Code ?cache|code cache|^ (bounds|total_blobs|compilation|full_count)|^ +(stopped|full)_count"
                              r"|\]\[(warning|error) *\]\[gc|^Compilation: ")

GUESTS = ("event=wall,wall=500us", "alloc=16k,live=force", "depth=4096,ann", "lock=0,onlythreads=main", "event=holder+io,nativemem=1k")


class Fault(Exception):
    pass


@dataclass(frozen=True)
class Tools:
    jdks: dict[int, Path]
    dist: Path
    libraries: Path
    agent: Path
    environment: dict[str, str]


@dataclass
class Tally:
    cpu_samples: int = 0
    other_samples: int = 0
    cycles: int = 0


class Trial:
    def __init__(self, run: Run, tools: Tools, folder: Path) -> None:
        self.run, self.tools, self.folder = run, tools, folder
        self.options = f"{run.options},file={folder / run.file},ledger={folder}/ledger.json"
        self.tally = Tally()

    def command(self) -> list[str]:
        tools, run = self.tools, self.run
        agent = [] if run.control in ("attach", "cycles") else [f"-agentpath:{tools.agent}={self.options},port=0"]
        class_path = f"{tools.libraries}/torture.jar:{tools.dist}/lib/candor.jar:/usr/share/java/h2.jar"
        return [str(tools.jdks[run.jdk] / "bin/java"), *(flag.format(libraries=tools.libraries) for flag in run.flags),
                "-XX:+StartAttachListener", *agent, f"-Dlibraries={tools.libraries}", "-cp", class_path,
                "Torture", *run.scenario.method.split(".")]

    def carry_out(self, seconds: float, least_cycles: int) -> Tally:
        environment = os.environ | self.tools.environment | {"MALLOC_ARENA_MAX": "1"}
        with (self.folder / "out").open("w") as out, (self.folder / "err").open("w") as err:
            self.jvm = subprocess.Popen(self.command(), cwd=self.folder, env=environment, stdin=subprocess.PIPE,
                                        stdout=out, stderr=err, bufsize=0)
        try:
            self.await_("get ready", lambda: "ready\n" in self.text("out"))
            if self.run.control == "attach":
                self.attach(self.options)
            end = time.monotonic() + seconds
            while time.monotonic() < end or (self.run.control == "cycles" and self.tally.cycles < least_cycles):
                self.meddle()
            self.end()
            self.judge()
            return self.tally
        except (OSError, subprocess.SubprocessError) as error:
            raise Fault(f"{error}; the JVM's exit code is {self.jvm.poll()}") from error
        finally:
            self.jvm.kill()
            self.jvm.wait()
            for name in (".java_pid", ".candor_pid"):
                Path(f"/tmp/{name}{self.jvm.pid}").unlink(missing_ok=True)

    def text(self, name: str) -> str:
        return (self.folder / name).read_text(errors="replace")

    def await_(self, what: str, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            has_ended = self.jvm.poll() is not None
            if holds():
                return
            if has_ended or time.monotonic() > deadline:
                raise Fault(f"the JVM did not {what}; its exit code is {self.jvm.poll()}")
            time.sleep(0.01)

    def exchange(self, family: socket.AddressFamily, address: str | tuple[str, int], request: str) -> bytes:
        with socket.socket(family) as connection:
            connection.settimeout(PATIENCE_SECONDS)
            connection.connect(address)
            connection.sendall(request.encode())
            return connection.makefile("rb").read()

    def attach(self, options: str) -> None:
        request = "\0".join(["1", "load", str(self.tools.agent), "true", options, ""])
        reply = self.exchange(socket.AF_UNIX, f"/tmp/.java_pid{self.jvm.pid}", request)
        if not re.fullmatch(rb"0\s+(return code: )?0\s*", reply):
            with suppress(subprocess.TimeoutExpired):
                self.jvm.wait(1)
            raise Fault(f"an attach got {reply!r}; the JVM's exit code is {self.jvm.poll()}")

    def controller(self) -> tuple[str, int]:
        return "127.0.0.1", int(re.findall(r"listens on .* port (\d+)", self.text("err"))[0])

    def record_beside(self) -> None:
        """Each guest asks for more than the standing recording, so samplers stop and start under the program."""
        request = f"record {GUESTS[self.tally.cycles % len(GUESTS)]}\n"
        with socket.create_connection(self.controller(), PATIENCE_SECONDS) as connection:
            connection.sendall(request.encode())
            replies = connection.makefile("rb")
            if not (reply := replies.readline()).startswith(b"started,"):
                raise Fault(f"'{request}' got {reply!r}")
            time.sleep(self.tally.cycles % 5 / 100)
            if self.tally.cycles % 3:  # else it just hangs up
                connection.sendall(b"stop\n")
                if b"last " not in replies.read():
                    raise Fault(f"'{request}' got no profile")
            replies.close()
        self.tally.cycles += 1

    def ask(self, request: str) -> None:
        if self.run.control == "dumps":
            reply = self.exchange(socket.AF_INET, self.controller(), request + "\n")
        else:
            reply = self.exchange(socket.AF_UNIX, f"/tmp/.candor_pid{self.jvm.pid}", request + "\n")
        if reply.startswith(b"error: "):
            raise Fault(f"'{request}' got {reply!r}")

    def meddle(self) -> None:
        if self.run.control == "cycles":
            # Of a new profile each time, or writing it would take longer and longer.
            self.attach(f"{self.options},oneoff")
            time.sleep(self.tally.cycles % 5 / 200)
            self.attach("stop") if self.tally.cycles % 2 else self.ask("stop")
            self.count()
            self.tally.cycles += 1
        elif self.run.control == "guests":
            self.record_beside()
        elif self.run.control == "dumps":
            self.ask(f"dump {('pprof', 'jfr', 'flamegraph', 'text', 'wall,threads,lines')[time.monotonic_ns() % 5]}")
            time.sleep(0.3)
        else:
            time.sleep(0.05)

    def end(self) -> None:
        """Whatever the run does goes on until the JVM is gone, so that the exit falls into it."""
        assert self.jvm.stdin
        self.jvm.stdin.write(f"{self.run.ending}\n".encode())

        def meddle_until(holds: bool) -> bool:
            with suppress(OSError, Fault):
                if not holds and self.run.control in ("cycles", "dumps", "guests"):
                    self.meddle()
            return holds

        self.await_("make progress", lambda: meddle_until("alive\n" in self.text("out")))
        if self.run.ending == "signal":
            self.jvm.terminate()
        self.await_("end", lambda: meddle_until(self.jvm.poll() is not None))

    def count(self) -> None:
        events = json.loads(self.text("ledger.json"))["events"]
        self.tally.cpu_samples += events["cpu"]["taken"]
        self.tally.other_samples += sum(entry["taken"] for name, entry in events.items() if name != "cpu")

    def judge(self) -> None:
        if self.jvm.returncode != EXIT_CODES[self.run.ending] or list(self.folder.glob("hs_err*")):
            raise Fault(f"the exit code is {self.jvm.returncode}")
        for line in self.text("out").replace(LAUNCHERS_WARNING, "", 2 if self.run.jdk == 8 else 0).splitlines():
            if line not in ("ready", "alive", "") and not JVMS_OWN_REMARKS.search(line):
                raise Fault(f"standard output has '{line}'")
        for line in self.text("err").splitlines():
            if "runtime error:" in line or "Sanitizer" in line or ("[candor] error" in line and "JVM is ending" not in line):
                raise Fault(f"standard error has '{line}'")
        if self.run.control != "cycles":
            self.count()
        if self.tally.cpu_samples == 0:
            raise Fault("there is no sample")
        report = subprocess.run([self.tools.dist / "bin/candor", "report", self.folder / self.run.file],
                                capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        if report.returncode != 0:
            raise Fault(f"the profile does not open: {report.stderr}")
