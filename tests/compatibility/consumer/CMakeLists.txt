# Builds sources of the first release, which lie in OLD, against an installed rankbound of today.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(rankbound 0.1 REQUIRED)

add_subdirectory(${OLD}/client/examples/cpp examples)

add_library(headers OBJECT ${OLD}/every_header.cc)
target_link_libraries(headers PRIVATE rankbound::client rankbound::core)

# Between them, the core's tests and the command call most of what the headers declare.
file(GLOB_RECURSE core_users ${OLD}/tests/core/*.cc ${OLD}/tests/support/*.cc)
add_executable(core_user ${core_users})
target_link_libraries(core_user PRIVATE rankbound::core GTest::gmock_main rapidcheck)

file(GLOB client_users ${OLD}/client/cli/*.cc)
add_executable(client_user ${client_users} no_embedded_server.cc)
target_link_libraries(client_user PRIVATE rankbound::client rankbound::core)

foreach(source IN LISTS core_users client_users)
  cmake_path(GET source PARENT_PATH directory)
  cmake_path(GET directory FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
foreach(target core_user client_user)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PRIVATE ${OLD})
  target_compile_definitions(${target} PRIVATE RANKBOUND_TEST_DATA="" RANKBOUND_VERSION="0.1.0")
endforeach()
