# Settings that every target of the project shares.

include(GNUInstallDirs)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(RANKBOUND_SANITIZE)
  # NDEBUG stays: Debian's protobuf and Abseil were built with it, and their headers must agree.
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=${RANKBOUND_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${RANKBOUND_SANITIZE})
endif()

# With CMAKE_UNITY_BUILD, the sources of one directory are compiled as one, which saves parsing the
# libraries' headers again for each.
function(rankbound_add_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME group)
    file(STRINGS ${source} compiled_for_each_processor REGEX "foreach_target\\.h")
    if(NOT compiled_for_each_processor)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

function(rankbound_configure target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/rankbound>)
  # Designated initialisers leave fields out on purpose. g++ 12 reports overlaps in
  # std::string concatenation that cannot happen.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    $<$<BOOL:${RANKBOUND_WERROR}>:-Werror>)
endfunction()

# Adds the static library rankbound::<name>, made of every source under the given directories.
function(rankbound_add_layer name)
  add_library(rankbound_${name} STATIC)
  foreach(directory IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cc)
    rankbound_add_sources(rankbound_${name} ${sources})
  endforeach()
  add_library(rankbound::${name} ALIAS rankbound_${name})
  set_target_properties(rankbound_${name} PROPERTIES EXPORT_NAME ${name})
  rankbound_configure(rankbound_${name})
endfunction()
