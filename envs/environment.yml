# ./run installs these versions; `conda env create -f envs/environment.yml` does too.
# To change one, see "Changing the pins" in docs/install.md.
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
