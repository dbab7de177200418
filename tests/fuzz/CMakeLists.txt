# In a fuzzing build each target is a libFuzzer program. In every build it is a test that replays
# the seeds and the past findings of tests/data/fuzz, and without libFuzzer also mutations of them.
find_package(simdjson REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source IN LISTS sources)
  get_filename_component(target ${source} NAME_WE)
  string(REPLACE "_fuzzer" "" corpus ${target})
  add_executable(${target} ${source})
  rankbound_configure(${target})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${target} PRIVATE rankbound::http rankbound::sqlite_store simdjson::simdjson)
  set(inputs ${PROJECT_SOURCE_DIR}/tests/data/fuzz/${corpus})
  if(RANKBOUND_SANITIZE MATCHES fuzzer)
    # A shared runtime must be loaded first, but libFuzzer puts libstdc++ before it.
    target_link_options(${target} PRIVATE -fsanitize=fuzzer -static-libsan)
    add_test(NAME ${target} COMMAND ${target} -runs=0 ${inputs})
  else()
    target_sources(${target} PRIVATE replay.cc)
    add_test(NAME ${target} COMMAND ${target} ${inputs})
  endif()
endforeach()
