# The conda route: `micromamba create -f environment.yml`, or the same with `conda env` or `mamba env`.
# pip takes the dependencies from pyproject.toml, so that they are listed once.
name: truepath
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip>=25.1
  - pip:
      - --editable .
