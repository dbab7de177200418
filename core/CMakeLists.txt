# conda-forge's Boost headers come with no CMake package, so CMake's own module must find them.
if(POLICY CMP0167)
  cmake_policy(SET CMP0167 OLD)
endif()

find_package(absl REQUIRED)
find_package(Boost REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy libhwy-contrib)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET GLOBAL openblas)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET GLOBAL expat)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET GLOBAL libarchive)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

rankbound_add_layer(core ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(rankbound_core PUBLIC EIGEN_USE_BLAS EIGEN_DONT_PARALLELIZE)
target_compile_options(rankbound_core PRIVATE -fno-math-errno
  $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
target_link_libraries(rankbound_core
  PUBLIC absl::statusor absl::strings absl::time absl::flat_hash_map absl::flat_hash_set Eigen3::Eigen
         fmt::fmt
  PRIVATE Boost::headers ICU::i18n ICU::uc OpenSSL::Crypto PkgConfig::expat PkgConfig::hwy
          PkgConfig::libarchive PkgConfig::openblas PkgConfig::utf8proc PkgConfig::xxhash
          PkgConfig::zstd simdjson::simdjson TBB::tbb ZLIB::ZLIB)
