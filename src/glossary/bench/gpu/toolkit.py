"""Finding the programs of the CUDA toolkit, which are often installed off the PATH."""

import os
import shutil
import sys
from pathlib import Path

from glossary.bench.missing import Unavailable


def search_path() -> str:
    """The PATH, and then where NVIDIA's installers and wheels put their programs."""
    homes = (os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda")
    # A glob may list the folder that it starts in, and the run would then depend on that folder.
    wheels = (found for entry in sys.path for found in Path(entry, "nvidia").glob("cu*/bin"))
    folders = [*(Path(home, "bin") for home in homes if home), *wheels]
    return os.pathsep.join(map(str, [*os.get_exec_path(), *folders]))


def find_tool(name: str, package: str = "the CUDA toolkit") -> str:
    """The path of a CUDA toolkit program. Many machines have no toolkit."""
    if found := shutil.which(name, path=search_path()):
        return found
    raise Unavailable(f"it needs `{name}`. Install {package}, and put `{name}` on the PATH")
