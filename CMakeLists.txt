cmake_minimum_required(VERSION 3.25)
project(rankbound VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Trains rankers and bounds their AUC, with a proof behind each bound")

option(RANKBOUND_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RANKBOUND_CORE_ONLY "Build the mathematics without gRPC" OFF)
option(RANKBOUND_WERROR "Treat compiler warnings as errors" OFF)
set(RANKBOUND_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(cmake/layer.cmake)

add_subdirectory(core)
if(NOT RANKBOUND_CORE_ONLY)
  # Since version 22 only protobuf's own package knows what it needs of Abseil. Debian 12 has no
  # such package, so CMake's module finds the library there.
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    find_package(Protobuf REQUIRED)
  endif()
  find_package(gRPC CONFIG REQUIRED)
  add_subdirectory(proto)
  add_subdirectory(server)
  add_subdirectory(client)
endif()
if(RANKBOUND_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/install.cmake OPTIONAL)
