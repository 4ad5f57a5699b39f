"""Derives the extra `all` from requirements.txt, which is the one list of the plugins."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Extras(MetadataHookInterface):
    """Adds `all` to the extras that pyproject.toml gives this hook."""

    def update(self, metadata: dict[str, Any]) -> None:
        lines = Path(self.root, "requirements.txt").read_text("utf-8").splitlines()
        projects = [Path(self.root, line, "pyproject.toml") for line in lines if line.startswith("./plugins/")]
        names = [tomllib.loads(project.read_text("utf-8"))["project"]["name"] for project in projects]
        metadata["optional-dependencies"] = {**self.config["extras"], "all": names}
