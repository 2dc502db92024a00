"""Measures Candor beside no profiler, JFR and async-profiler, in alternating runs, on an idle machine."""

import argparse
import tempfile
from pathlib import Path

import causes
import measures
from overhead import overhead, storm
from rig import Rig
from scaling import scaling

MEASURES = {f.__name__: f for f in (overhead, storm, measures.samples, measures.hello, measures.virtual,
                                    measures.attach, measures.calls, causes.malloc, causes.parked, causes.everything, scaling)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare", description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES) + "; by default all")
    parser.add_argument("--peer", type=Path, help="async-profiler's library, with its asprof in ../bin and its jar in ../jar")
    parser.add_argument("--jdk", type=Path, required=True, help="a JDK's home; by default 21")
    parser.add_argument("--repeats", type=int, default=3, choices=range(2, 51), metavar="N", help="3 by default")
    parser.add_argument("--seconds", type=int, default=40, choices=range(5, 241), metavar="N",
                        help="of each run of overhead and storm; 40 by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.measures) - set(MEASURES):
        parser.error(f"no such measure: {', '.join(sorted(unknown))}")
    if arguments.peer and not arguments.peer.is_file():
        parser.error(f"no library at {arguments.peer}")
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(arguments.jdk.resolve(), arguments.peer and arguments.peer.resolve(), Path(folder), arguments.repeats,
                  arguments.seconds)
        for name, measure in MEASURES.items():
            if name in (arguments.measures or MEASURES):
                measure(rig)


if __name__ == "__main__":
    main()
