import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

from spacy_sentseg.runtime.fork_guard import no_fork

PROGRAM = """
import os, signal, sys, threading, time
import onnxruntime
from spacy_sentseg import Segmenter

# A lock like those inside ONNX Runtime, held for long enough that each fork meets it.
lock, inside = threading.Lock(), threading.Event()

def locked(method):
    def call(*args, **kwargs):
        with lock:
            inside.set()
            time.sleep(0.005)
            return method(*args, **kwargs)
    return call

session = onnxruntime.InferenceSession
session.__init__, session.run = locked(session.__init__), locked(session.run)

def work():
    return Segmenter(sys.argv[1]).split("ผมซื้อข้าวครับ แม่ขายกาแฟค่ะ")

def keep_working():
    while not done:
        work()

expected, done = work(), False
threads = [threading.Thread(target=keep_working) for _ in range(2)]
for thread in threads:
    thread.start()
statuses = []
while len(statuses) < 8 and not any(statuses):
    inside.clear()
    inside.wait()
    if not (child := os.fork()):
        signal.alarm(20)
        os._exit(work() != expected)
    statuses.append(os.waitpid(child, 0)[1])
done = True
sys.exit(any(statuses))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_child_works_though_other_threads_were_loading_and_splitting():
    model = Path(__file__).parents[1] / "data" / "format_1.sentseg"
    subprocess.run([sys.executable, "-c", PROGRAM, model], check=True, timeout=120)


def test_threads_do_not_wait_for_each_other():
    barrier = Barrier(3, timeout=20)

    def meet(_):
        with no_fork():
            return barrier.wait()

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(meet, range(3))) == [0, 1, 2]
