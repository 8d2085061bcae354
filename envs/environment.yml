# ./run installs these versions; `conda env create -f envs/environment.yml` does too.
# After changing one, or a dependency in pyproject.toml: ./run python envs/pin.py
name: prefreg
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13.16
  - cmdstan=2.39.0
  - pip
  - pip:
      - -r requirements.txt
