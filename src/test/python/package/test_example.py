import os
import re
import subprocess
import sys

from places import Place


def test_a_run_that_is_killed_resumes_with_the_same_batches(tmp_path):
    place = Place.create("default")

    def start(checkpoint):
        words = ["--namespace", place.namespace, "--release", place.namespace, "--checkpoint", tmp_path / checkpoint]
        command = [sys.executable, "-u", "examples/fashion-mnist/train.py", *words]
        return subprocess.Popen(command, env=os.environ | {"MONODON_KEY": place.key}, stdout=subprocess.PIPE, text=True)

    with start("whole") as run:
        whole = run.stdout.readlines()
    assert run.returncode == 0
    assert float(re.search(r"accuracy ([\d.]+)", whole[-1])[1]) > 0.8

    with start("killed") as run:
        before = [run.stdout.readline() for _ in range(3)]
        run.kill()
    with start("killed") as run:
        after = run.stdout.readlines()
    assert before == whole[:3]
    assert 1 < len(after) <= len(whole) - 3
    assert after == whole[-len(after) :]
