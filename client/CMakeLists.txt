find_package(absl REQUIRED)
find_package(fmt REQUIRED)

rankbound_add_layer(client ${CMAKE_CURRENT_SOURCE_DIR}/cpp)
target_compile_options(rankbound_client PRIVATE -O1)
target_link_libraries(rankbound_client PUBLIC rankbound::proto absl::function_ref
  PRIVATE absl::str_format absl::strings)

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
