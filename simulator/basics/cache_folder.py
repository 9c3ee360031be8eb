"""Where compiled code and the expert's nets are kept from run to run."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_root() -> Path:
    return Path(os.environ.get("VM_SIM_CACHE") or user_cache_path("vm-sim", appauthor=False))
