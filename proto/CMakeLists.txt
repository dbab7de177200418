find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(Protobuf REQUIRED)
find_package(gRPC CONFIG REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB protos RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS rankbound/v1/*.proto)
list(TRANSFORM protos PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE proto_paths)

set(outputs)
foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem ${generated}/${proto})
  list(APPEND outputs ${stem}.pb.cc ${stem}.pb.h)
  file(STRINGS ${proto} services REGEX "^service ")
  if(services)
    list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
  endif()
endforeach()

add_custom_command(OUTPUT ${outputs}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated}
          --grpc_out=${generated} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
          ${proto_paths}
  DEPENDS ${proto_paths}
  COMMENT "Generating code from the protos")
add_custom_target(rankbound_proto_code DEPENDS ${outputs})

rankbound_add_layer(proto ${CMAKE_CURRENT_SOURCE_DIR}/text)
target_sources(rankbound_proto PRIVATE ${outputs})
add_dependencies(rankbound_proto rankbound_proto_code)
# Generated code is slow to optimise and is not where the time goes.
set_source_files_properties(${outputs} PROPERTIES COMPILE_OPTIONS "-O1;-w")
target_include_directories(rankbound_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(rankbound_proto
  PUBLIC absl::statusor gRPC::grpc++ protobuf::libprotobuf
  PRIVATE absl::strings absl::time fmt::fmt)
