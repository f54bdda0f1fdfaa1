# conda-forge's current compilers and libraries, for building bow and running its tests. docs/install.md has the steps.
name: bow
channels: [conda-forge, nodefaults]
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - cli11
  - expat
  - ffmpeg
  - fmt
  - glib
  - lcms2
  - libboost-devel
  - libexif
  - libhwy
  - libjpeg-turbo
  - liblzma-devel
  - libopencv=*=headless*
  - libraw
  - libtiff
  - libvips
  - nlohmann_json
  - poppler
  - sqlitecpp
  - tbb-devel
  - vlfeat
  - xxhash
  - zlib
  # For the Python package and the tests.
  - python=3.13
  - pip
  - pybind11
  - gmock
  - gtest
  - rapidcheck
  - qpdf
