"""Print the commands that accept, for each benchmark, the run of a GPU's least loaded host.

    python scripts/quietest.py nvidia-h200 | sh

Run it in a glossary's folder. It changes nothing itself. Machines are ranked by the median of the
host-speed control, and not run by run, so that numbers which are read together share a machine.
"""

import shlex
import statistics
import sys
from collections import defaultdict

from glossary.core.problems import GlossaryError
from glossary.project.root import find_root
from glossary.project.tree import load
from glossary.runs.schema import METHOD, short_id

TIE = 0.02
"""Controls that differ by less than this share do not tell two machines apart."""


def usable(benchmark, device):
    """Each machine's latest undisturbed run of the present code and method that has a control."""
    return {
        each.run.machine: each
        for each in benchmark.history(device).runs
        if each.current
        and each.run.method == METHOD
        and each.run.host_speed
        and not each.run.disturbances
    }


def quietest(machines, speeds, controls):
    """Of those that tie for the fastest control, the machine that ran the most benchmarks."""
    fastest = max(speeds[machine] for machine in machines)
    tied = [machine for machine in machines if speeds[machine] >= (1 - TIE) * fastest]
    return max(tied, key=lambda machine: (len(controls[machine]), speeds[machine]))


def main(device):
    project = load(find_root())
    if project.problems:
        raise GlossaryError(*project.problems)
    runs = {name: usable(each, device) for name, each in project.benchmarks.items()}
    controls = defaultdict(list)
    for by_machine in runs.values():
        for machine, each in by_machine.items():
            controls[machine].append(each.run.host_speed)
    if not controls:
        sys.exit(f'No run on "{device}" has a control. Name a GPU as its result files do.')
    speeds = {machine: statistics.median(each) for machine, each in controls.items()}
    for machine in sorted(speeds, key=speeds.get, reverse=True):
        count = len(controls[machine])
        print(f"# {short_id(machine)}: {speeds[machine] / 1e9:.2f} GB/s, over {count} benchmarks")
    for count in sorted({len(each) for each in runs.values()}):
        names = [name for name, each in runs.items() if len(each) == count]
        print(f"# Machines that have run it: {count}, for", *names)
    for name, by_machine in runs.items():
        if by_machine:
            best = by_machine[quietest(by_machine, speeds, controls)]
            if best is not project.benchmarks[name].accepted.get(device):
                print(shlex.join(["glossary", "accept", name, best.id, "--yes"]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(sys.argv[1])
    except GlossaryError as error:
        sys.exit(str(error))
