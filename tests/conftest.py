import os

# Under rules other than the printed ones, the expert learns for a moment only.
os.environ["VM_SIM_EXPERT_EFFORT"] = "0.01"
