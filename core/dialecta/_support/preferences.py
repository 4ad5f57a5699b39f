"""The user's choice between distributions that offer the same thing."""

import os
import re
from collections.abc import Sequence

PREFER = "DIALECTA_PREFER"


def normalized(distribution: str) -> str:
    """The form in which names of distributions are compared."""
    return re.sub(r"[-_.]+", "-", distribution.strip()).lower()


def preferred(distributions: Sequence[str]) -> str | None:
    """The one that the environment names first, if it names any."""
    by_name = {normalized(name): name for name in distributions}
    wanted = map(normalized, os.environ.get(PREFER, "").split(","))
    return next((by_name[name] for name in wanted if name in by_name), None)
