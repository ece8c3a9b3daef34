"""Triton for RISC-V processors: Triton's IR becomes loops in C, which Clang vectorises.

    frontend ─ parser ─ program (translator and the handlers) ─ target

A program's tensors are mostly never stored. `tensors` keeps each as a recipe for one element,
`fusion` picks those worth storing, and `loops` writes a loop nest wherever elements are needed.
"""
