"""Runs the benchmarks and prints their tables. With `--write docs`, puts them and the plot in the manual."""

import argparse
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import commands
import plot
import programs

HERE = Path(__file__).parent
PEERS = {"Dialecta": "dialecta", "jaxlib.mlir": "jaxlib.mlir", "xDSL": "xdsl"}
MACHINE = f"{platform.machine()} {platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join([f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *rows)])


def workloads(folder: Path, options: argparse.Namespace) -> str:
    ops = options.ops * 2 // 5
    times = list(commands.realistic(folder, ops, options.repeats))
    rows = [
        (
            name,
            work,
            f"{a:.2f} s",
            f"{b:.2f} s",
            f"{a / b:.1f}",
            "" if xdsl is None else f"{xdsl:.1f} s ({xdsl / a:.1f}×)",
        )
        for name, work, a, b, xdsl in times
    ]
    ratios = [a / b for _, _, a, b, _ in times]
    return (
        f"About {ops:,} ops, and a quarter of that for tiling, on {MACHINE}:\n\n"
        + table(("Input", "Work", "`dialecta-opt`", "`mlir-opt`", "Ratio of CPU times", "xDSL"), rows)
        + f"\nThe geometric mean of the ratios is {statistics.geometric_mean(ratios):.1f}. "
        f"The best is {min(ratios):.1f}, and the worst {max(ratios):.1f}.\n"
    )


def speed(folder: Path, options: argparse.Namespace) -> str:
    rows = [
        (
            title,
            f"{a.seconds:.2f} s",
            f"{b.seconds:.2f} s",
            f"{a.seconds / b.seconds:.1f}",
            f"{a.megabytes / b.megabytes:.2f}",
        )
        for title, a, b in commands.beside_mlir_opt(folder, options.ops, options.repeats)
    ]
    heading = ("Work", "`dialecta-opt`", "`mlir-opt`", "Ratio of times", "Ratio of peak memory")
    return f"{options.ops:,} ops, on {MACHINE}:\n\n{table(heading, rows)}"


def phases(folder: Path, options: argparse.Namespace) -> str:
    file, seconds = folder / "input.mlir", dict[str, dict[str, float]]()
    file.write_text(programs.mixed(options.ops))
    for name in [*["Dialecta", "jaxlib.mlir"] * options.repeats, "xDSL"]:  # in turns, as a machine's speed drifts
        words = [sys.executable, str(HERE / "phases.py"), PEERS[name], str(file), str(options.ops)]
        least = seconds.setdefault(name, {})
        for phase, time in json.loads(subprocess.check_output(words)).items():
            least[phase] = min(time, least.get(phase, time))
    if options.write:
        (options.write / "phases.svg").write_text(plot.bars(seconds))

    def cell(name: str, phase: str) -> str:
        own, value = seconds["Dialecta"][phase], seconds[name].get(phase)
        return "" if value is None else f"{value:.2f} s" + (f" ({value / own:.1f}×)" if name != "Dialecta" else "")

    return table(("Phase", *PEERS), [(phase, *[cell(name, phase) for name in PEERS]) for phase in seconds["Dialecta"]])


def growth(folder: Path, options: argparse.Namespace) -> str:
    rows = [
        (title, f"{a.seconds:.1f} s", f"{b.seconds / a.seconds:.1f}", f"{b.megabytes / a.megabytes:.1f}")
        for title, a, b in commands.growth(folder, options.ops)
    ]
    return table(("Shape", f"Time at {options.ops:,} ops", "Growth of time", "Growth of memory"), rows)


def parallel(folder: Path, options: argparse.Namespace) -> str:
    one, two = commands.two_workers(folder, options.ops, options.repeats)
    return table(
        ("One job", "Two jobs", "Gain"),
        [(f"{one.seconds:.1f} s", f"{two.seconds:.1f} s", f"{one.seconds / two.seconds:.2f}")],
    )


def models(folder: Path, options: argparse.Namespace) -> str:
    words, cores = [sys.executable, str(HERE / "models.py")], sorted(os.sched_getaffinity(0))
    runs = [json.loads(subprocess.check_output([*words, *map(str, some)])) for some in (cores, cores[:1])]
    ratios = [{name: ours / theirs for name, (ours, theirs, _) in run.items()} for run in runs]
    ratios.append({name: compiling for name, (_, _, compiling) in runs[0].items()})
    rows = [
        (
            name.replace("_", " "),
            f"{ours * 1e3:.2f} ms",
            f"{theirs * 1e3:.2f} ms",
            *[f"{each[name]:.2f}" for each in ratios],
        )
        for name, (ours, theirs, _) in runs[0].items()
    ]
    for title, summary in (("**Geometric mean**", statistics.geometric_mean), ("**Worst**", max)):
        rows.append((title, "", "", *[f"{summary(each.values()):.2f}" for each in ratios]))
    heading = ("Model", "Dialecta", "XLA", "Ratio of times", "The same on one core", "Ratio of times to compile")
    return f"On {MACHINE}:\n\n{table(heading, rows)}"


def _script(name: str) -> Callable[[Path, argparse.Namespace], str]:
    def run(folder: Path, options: argparse.Namespace) -> str:
        lines = subprocess.check_output([sys.executable, HERE / f"{name}.py"], text=True).splitlines()
        return "".join([f"{line}\n" if line[:1] in "|-" else f"- {line}\n" for line in lines])

    return run


def _table_of(name: str, *arguments: str) -> Callable[[Path, argparse.Namespace], str]:
    return lambda *_: subprocess.check_output([sys.executable, HERE / f"{name}.py", *arguments], text=True)


SECTIONS: dict[str, Callable[[Path, argparse.Namespace], str]] = {
    "workloads": workloads,
    "speed": speed,
    "phases": phases,
    "growth": growth,
    "parallel": parallel,
    "models": models,
    "pdl": _script("pdl"),
    "matmul": _table_of("matmul"),
    "steps": _table_of("matmul", "--steps"),
    "weights": _script("weights"),
    "bytecode": _script("bytecode"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--ops", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--write", type=Path, metavar="FOLDER", help="the folder of the manual")
    options = parser.parse_args()
    for name in set(options.sections) - SECTIONS.keys():
        parser.error(f"there is no section '{name}'")
    for name in options.sections or SECTIONS:
        with tempfile.TemporaryDirectory() as folder:
            text = SECTIONS[name](Path(folder), options)
        print(text, flush=True)
        if options.write:
            page = options.write / ("transform.md" if name == "steps" else "performance.md")
            before, _, after = re.split(
                f"(?s)(?<=<!-- {name} -->\n)(.*?)(?=<!-- end -->)", page.read_text(), maxsplit=1
            )
            page.write_text(before + text + after)


if __name__ == "__main__":
    main()
