find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)

rankbound_add_layer(client ${CMAKE_CURRENT_SOURCE_DIR}/cpp)
target_compile_options(rankbound_client PRIVATE -O1)
target_link_libraries(rankbound_client PUBLIC rankbound::proto absl::function_ref
  PRIVATE absl::str_format absl::strings OpenSSL::SSL)

# The command's only way into the server, which it runs in its own process when given no address.
rankbound_add_layer(embedded ${CMAKE_CURRENT_SOURCE_DIR}/cli/embedded)
target_link_libraries(rankbound_embedded PUBLIC rankbound::client PRIVATE rankbound::server)

# --help takes an option's text from the comment on its field.
set(commented ${CMAKE_CURRENT_BINARY_DIR}/commented_protos)
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/rankbound/v1/*.proto)
add_custom_command(OUTPUT ${commented}.cc
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --include_imports --include_source_info
          --descriptor_set_out=${commented}.binpb ${protos}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${commented}.binpb -DOUTPUT=${commented}.cc
          -DHEADER=client/cli/field_help.h -DFUNCTION=rankbound::cli::CommentedProtos
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${protos} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  COMMENT "Embedding the protos' comments")

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(rankbound ${commented}.cc)
rankbound_add_sources(rankbound ${cli_sources})
rankbound_configure(rankbound)
target_compile_options(rankbound PRIVATE -O1)
target_compile_definitions(rankbound PRIVATE RANKBOUND_VERSION="${PROJECT_VERSION}")
target_link_libraries(rankbound PRIVATE rankbound::embedded absl::strings absl::time fmt::fmt)

add_custom_target(programs DEPENDS rankbound rankbound-server)

# The service as a module of Python, for every version from 3.10 on.
find_package(Python3 3.10 QUIET COMPONENTS Development.Module)
if(NOT Python3_FOUND)
  # pyenv has a python3-config that fails for each version not in use. An interpreter knows better.
  find_package(Python3 3.10 COMPONENTS Interpreter Development.Module)
endif()
if(Python3_FOUND)
  add_library(rankbound_python MODULE)
  rankbound_add_sources(rankbound_python python/native/module.cc python/native/python_call.cc)
  rankbound_configure(rankbound_python)
  set_target_properties(rankbound_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  # Other modules in the process have their own protobuf and Abseil, so only its entry is exported.
  target_link_options(rankbound_python PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/python/native/exports.map)
  target_link_libraries(rankbound_python PRIVATE rankbound::inprocess Python3::Module)
  add_dependencies(programs rankbound_python)
endif()
