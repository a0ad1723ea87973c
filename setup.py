"""Builds the kernel, if there is a compiler. pyproject.toml has everything else."""

from setuptools import Extension, setup

setup(ext_modules=[Extension("asrscore.metrics.alignment._kernel", ["metrics/alignment/_kernel.c"], optional=True)])
