# `./dev conda-package` builds this into dist/conda.
package:
  name: rankbound
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - >-
      cmake -S . -B build-package -G Ninja -DCMAKE_UNITY_BUILD=ON -DRANKBOUND_BUILD_TESTS=OFF
      -DCMAKE_PREFIX_PATH="$PREFIX" -DPython3_ROOT_DIR="$PREFIX"
    - cmake --build build-package --parallel "$CPU_COUNT" --target programs
    - cmake --install build-package --component programs --strip --prefix "$PREFIX"
    - $PYTHON -m pip install --no-deps --no-build-isolation ./client/python

requirements:
  build:
    - cmake
    - gxx_linux-64 15.*
    - ninja
    - pkg-config
    - sysroot_linux-64 2.28.*
  host:
    - cli11
    - eigen
    - expat
    - fmt
    - gnutls
    # Not used by the build: it makes the solver pick a gRPC that both Python and Arrow have.
    - grpcio
    - icu
    - libabseil
    - libarchive
    - libarrow
    - libboost-headers
    - libcurl
    - libgrpc
    - libhwy
    - libmicrohttpd
    - libparquet
    - libpq
    - libprotobuf
    - libsqlite
    - libutf8proc
    # It brings libonnx, whose own package exists only for a protobuf that the others lack.
    - onnx
    - openblas
    - openssl
    - pip
    - prometheus-cpp
    - protobuf
    - python 3.12.*
    - setuptools
    - simdjson
    - spdlog >=1.15
    - tbb-devel
    - wheel
    - xxhash
    - yaml-cpp
    - zlib
    - zstd
  run:
    - grpcio
    - numpy >=1.24
    - ${{ pin_compatible('onnx', lower_bound='x.x', upper_bound='x.x') }}
    - protobuf
    - python

tests:
  - script:
      - rankbound plan --auc 0.85 --at-least 0.8
      - python -c "import rankbound; assert rankbound.evaluate([0, 1], [0.1, 0.9]).auc == 1"

about:
  summary: Trains rankers and bounds their AUC, with a proof behind each bound
