# The newest dependencies, from conda-forge. It also serves systems that are not Debian's:
#
#     micromamba create -f environment.yml
#     micromamba run -n ticktape env TICKTAPE_NO_INSTALL=1 scripts/run --version
name: ticktape
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - cli11
  - eigen >=5
  - fmt >=12
  - giflib
  - libarchive
  - libhwy
  - libpng
  - nlohmann_json
  - rapidjson
  - tomlplusplus
  - utfcpp
  - xxhash
  - zlib
  # For the tests, which also need Golly, GTKWave, Gifsicle, Netpbm and xmllint.
  - catch2 >=3
  - mpfr
