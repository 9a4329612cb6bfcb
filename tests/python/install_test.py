"""pip installs the package from its own folder, and from the top."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import unittest
from pathlib import Path

from scripts import ROOT, Case

import portune

PIP = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-deps"]
USE = """
import sys, portune
from portune.program import run
print(portune.__file__, "pandas" in sys.modules, run("--version").output)
"""


class Installing(Case):
    def test_an_installed_package_finds_the_program_on_the_path(self):
        # pip builds in the folder that it is given.
        shutil.copytree(ROOT / "python", "tree/python")
        shutil.copy(ROOT / "pyproject.toml", "tree")
        path = f"{Path(os.environ['PORTUNE_PROGRAM']).parent}:{os.environ['PATH']}"
        for source in ("tree/python", "tree"):
            site = self.home / "sites" / Path(source).name
            env = os.environ | {"PYTHONPATH": str(site), "PORTUNE_PROGRAM": "", "PATH": path}
            subprocess.run([*PIP, "--quiet", "--target", site, f"./{source}"], check=True, env=env)
            said = subprocess.check_output([sys.executable, "-c", USE], env=env, text=True)
            version = re.escape(portune.__version__)
            self.assertRegex(said, f"^{re.escape(str(site))}/portune/__init__.py False .*{version}")

    def test_both_descriptions_agree(self):
        top, own = (
            tomllib.loads((ROOT / d / "pyproject.toml").read_text()) for d in (".", "python")
        )
        self.assertEqual(top["project"], own["project"])


if __name__ == "__main__":
    unittest.main()
