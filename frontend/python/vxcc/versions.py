"""The releases of PyTorch, Triton and TileLang that the front ends work with.

The front ends use these packages' internals, which change between releases. A release that lacks
what they need is refused. One that is merely untested gets a warning and a try.
"""

import functools
import importlib.metadata
import re
import warnings
from typing import NamedTuple

Release = tuple[int, ...]


class Support(NamedTuple):
    oldest: Release
    tested: tuple[Release, ...]
    pinned: str


SUPPORT = {
    "torch": Support(oldest=(2, 10), tested=((2, 10), (2, 14)), pinned="2.14.1"),
    "triton": Support(oldest=(3, 6), tested=((3, 6), (3, 7), (3, 8), (3, 9)), pinned="3.6.0"),
    "tilelang": Support(oldest=(0, 1, 16), tested=((0, 1, 16),), pinned="0.1.16"),
}


class VersionError(ImportError):
    """A package is missing, or is of a release that cannot work."""


def _parse(version: str) -> Release:
    numbers = re.match(r"\d+(\.\d+)*", version)
    return tuple(map(int, numbers[0].split("."))) if numbers else ()


def check(package: str, version: str) -> Release:
    """Refuses or warns about a version, and returns its numbers."""
    support = SUPPORT[package]
    release = _parse(version)
    remedy = f"pip install {package}=={support.pinned}"
    if release < support.oldest:
        oldest = ".".join(map(str, support.oldest))
        raise VersionError(
            f"Vortex needs {package} {oldest} or later, but this is {version}: {remedy}"
        )
    if not any(release[: len(tested)] == tested for tested in support.tested):
        warnings.warn(
            f"Vortex has not been tested with {package} {version}. If it fails: {remedy}",
            RuntimeWarning,
            stacklevel=3,
        )
    return release


@functools.cache
def require(package: str) -> Release:
    """Checks the installed release of a package, without importing it."""
    try:
        return check(package, importlib.metadata.version(package))
    except importlib.metadata.PackageNotFoundError:
        pass
    # Some builds go by another name, such as pytorch-triton.
    for distribution in importlib.metadata.packages_distributions().get(package, []):
        if distribution != "vxcc":
            return check(package, importlib.metadata.version(distribution))
    raise VersionError(
        f"{package} is not installed: pip install {package}=={SUPPORT[package].pinned}"
    )
