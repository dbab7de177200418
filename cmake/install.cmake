# What `cmake --install` and CPack put in place. The component "programs" has the two programs and
# Python's module; "development" has the libraries, their headers, the protos and the CMake package.

option(RANKBOUND_INSTALL "Make the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
if(NOT RANKBOUND_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
set(include_root ${CMAKE_INSTALL_INCLUDEDIR}/rankbound)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/rankbound)

# Installs these headers, which docs/installation.md lists, and all of the project's that they include.
function(rankbound_install_headers)
  set(waiting ${ARGN})
  while(waiting)
    list(POP_FRONT waiting header)
    if(header IN_LIST done)
      continue()
    endif()
    list(APPEND done ${header})
    cmake_path(GET header PARENT_PATH directory)
    install(FILES ${header} DESTINATION ${include_root}/${directory} COMPONENT development)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(STRINGS ${header} includes REGEX "^#include \"(core|client|proto)/")
    list(TRANSFORM includes REPLACE "^#include \"(.*)\".*" "\\1")
    list(APPEND waiting ${includes})
  endwhile()
endfunction()

# Each component of the CMake package is a file of its own, so that a project needs only the
# dependencies of those that it uses.
function(rankbound_install_component name)
  install(TARGETS ${ARGN} EXPORT rankbound-${name} ARCHIVE COMPONENT development)
  install(EXPORT rankbound-${name} NAMESPACE rankbound:: DESTINATION ${package_directory}
          COMPONENT development)
endfunction()

rankbound_install_component(core rankbound_core)
rankbound_install_headers(
  core/base/status.h core/interval/guaranteed.h core/metric/auc.h core/model/scoring.h
  core/sample/score_sample.h core/table/labels.h core/table/reader.h core/train/train.h)

if(NOT RANKBOUND_CORE_ONLY)
  install(TARGETS rankbound rankbound-server RUNTIME COMPONENT programs)
  if(TARGET rankbound_python)
    # Not under lib/ARCHITECTURE: the Python package looks for it here.
    install(TARGETS rankbound_python LIBRARY DESTINATION lib/rankbound COMPONENT programs)
  endif()
  rankbound_install_component(client rankbound_client rankbound_proto)
  rankbound_install_headers(
    client/cpp/connection.h client/cpp/dataset_client.h client/cpp/drift_client.h client/cpp/errors.h
    client/cpp/evaluation_client.h client/cpp/model_client.h client/cpp/monitor_client.h
    client/cpp/training_client.h client/cpp/validation_client.h proto/text/notice_text.h)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/generated/rankbound DESTINATION ${include_root}
          COMPONENT development FILES_MATCHING PATTERN "*.h")
  install(DIRECTORY proto/rankbound DESTINATION ${CMAKE_INSTALL_DATADIR}/rankbound/proto
          COMPONENT development)
endif()

configure_package_config_file(cmake/rankbound-config.cmake.in rankbound-config.cmake
  INSTALL_DESTINATION ${package_directory})
write_basic_package_version_file(rankbound-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rankbound-config.cmake
              ${PROJECT_BINARY_DIR}/rankbound-config-version.cmake
        DESTINATION ${package_directory} COMPONENT development)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The rankbound project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME rankbound)
  set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME librankbound-dev)
  set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
  string(CONCAT CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
    "libabsl-dev, libarchive-dev, libboost-dev, libeigen3-dev, libexpat1-dev, libfmt-dev, "
    "libgrpc++-dev, libhwy-dev, libicu-dev, libopenblas-dev, libprotobuf-dev, libsimdjson-dev, "
    "libssl-dev, libtbb-dev, libutf8proc-dev, libxxhash-dev, libzstd-dev, pkg-config, "
    "protobuf-compiler-grpc, zlib1g-dev")
  include(CPack)
endif()
