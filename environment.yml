# The newest dependencies, from conda-forge. It also serves systems that are not Debian's:
#
#     micromamba create -f environment.yml
#     micromamba run -n ticktape cmake --preset release -DTICKTAPE_MESHES=OFF
#     micromamba run -n ticktape cmake --build --preset release
#
# conda-forge has no tinygltf. To read meshes, put its tiny_gltf.h into the environment's include folder.
name: ticktape
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - cli11
  - eigen >=5
  - fast_float
  - fmt >=12
  - giflib
  - libarchive
  - libhwy
  - libpng
  - nlohmann_json
  - pcre2
  - tinyobjloader
  - tomlplusplus
  - utfcpp
  - xxhash
  - zlib
  # For the tests, which also need Golly, GTKWave, Gifsicle, Netpbm and xmllint.
  - catch2 >=3
  - mpfr
