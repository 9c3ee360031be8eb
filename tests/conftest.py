import compileall
import gc
import os
import signal
from pathlib import Path

# Under rules other than the printed ones, the expert learns for a moment only.
os.environ["VM_SIM_EXPERT_EFFORT"] = "0.01"
# The test processes already fill the cores.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Numba, pandas and pytest keep millions of objects, which each full collection would walk.
gc.set_threshold(100_000, 20, 20)
# A shell starts a background job deaf to Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Where Python may write no bytecode, each command under test would take a second longer to start.
for package in ("vm_sim", "reports", "strategies", "simulator"):
    compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
