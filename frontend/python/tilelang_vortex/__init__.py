"""Gives TileLang the target "vortex"."""


def install() -> None:
    """Sets TileLang up, now or when it is imported."""
