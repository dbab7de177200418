# In a fuzzing build each target is a libFuzzer program. In any other it is a test, which replays
# the seeds and the past findings of tests/data/fuzz.
find_package(simdjson REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source IN LISTS sources)
  get_filename_component(target ${source} NAME_WE)
  string(REPLACE "_fuzzer" "" corpus ${target})
  add_executable(${target} ${source})
  rankbound_configure(${target})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${target} PRIVATE rankbound::http simdjson::simdjson)
  if(RANKBOUND_SANITIZE MATCHES fuzzer)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${target} PRIVATE replay.cc)
    add_test(NAME ${target} COMMAND ${target} ${PROJECT_SOURCE_DIR}/tests/data/fuzz/${corpus})
  endif()
endforeach()
