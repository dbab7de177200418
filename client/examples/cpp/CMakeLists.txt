# A project of its own. It uses an installed rankbound or, given RANKBOUND_GIT_URL, builds one.
cmake_minimum_required(VERSION 3.25)
project(rankbound_examples LANGUAGES CXX)

if(RANKBOUND_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(rankbound GIT_REPOSITORY ${RANKBOUND_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(rankbound)
else()
  find_package(rankbound 0.1 REQUIRED COMPONENTS client core)
endif()

add_executable(train_on_server train_on_server.cc)
target_link_libraries(train_on_server PRIVATE rankbound::client)

add_executable(bound_in_process bound_in_process.cc)
target_link_libraries(bound_in_process PRIVATE rankbound::core)
