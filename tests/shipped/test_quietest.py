"""The script that chooses the shipped runs prefers the least loaded host."""

import shlex
import subprocess
import sys

from fleet import BIG, store
from support import REPOSITORY

pytest_plugins = ["fleet"]


def quietest(glossary, device=BIG):
    command = [sys.executable, REPOSITORY / "scripts/quietest.py", device]
    return subprocess.run(command, cwd=glossary.root, capture_output=True, text=True, check=False)


def commands(glossary):
    lines = quietest(glossary).stdout.splitlines()
    return [shlex.split(line)[1:] for line in lines if not line.startswith("#")]


def test_it_accepts_the_undisturbed_run_of_the_fastest_host_once(own_fleet):
    store(own_fleet, BIG, machine="m4", copy=44.4, host_speed=4e9)
    store(own_fleet, BIG, machine="m5", copy=55.5, host_speed=6e9)
    store(own_fleet, BIG, machine="m6", copy=66.6, host_speed=8e9, disturbances=("throttled",))
    [command] = commands(own_fleet)
    own_fleet.run(*command)
    accepted = {run["device"]: run for run in own_fleet.runs("levels") if run["accepted"]}
    assert accepted[BIG]["machine"] == "m5"
    assert commands(own_fleet) == []


def test_of_two_hosts_that_tie_it_takes_the_one_that_ran_more_benchmarks(own_fleet):
    own_fleet.write("measurements/other/benchmark.py", "SIZE = 2\n")
    store(own_fleet, BIG, machine="m4", host_speed=6.05e9)
    store(own_fleet, BIG, machine="m5", host_speed=6e9)
    store(own_fleet, BIG, machine="m5", host_speed=6e9, benchmark="other")
    for command in commands(own_fleet):
        own_fleet.run(*command)
    accepted = {run["device"]: run for run in own_fleet.runs("levels") if run["accepted"]}
    assert accepted[BIG]["machine"] == "m5"


def test_a_gpu_with_no_control_is_an_error(own_fleet):
    done = quietest(own_fleet, "gpu-z")
    assert (done.returncode, done.stdout) == (1, "")
    assert 'No run on "gpu-z"' in done.stderr
