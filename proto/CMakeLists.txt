find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB protos RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS rankbound/v1/*.proto)
list(TRANSFORM protos PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE proto_paths)

set(message_code)
set(service_code)
foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem ${generated}/${proto})
  list(APPEND message_code ${stem}.pb.cc ${stem}.pb.h)
  file(STRINGS ${proto} services REGEX "^service ")
  if(services)
    list(APPEND service_code ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
  endif()
endforeach()

add_custom_command(OUTPUT ${message_code} ${service_code}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated}
          --grpc_out=${generated} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
          ${proto_paths}
  DEPENDS ${proto_paths}
  COMMENT "Generating code from the protos")
add_custom_target(rankbound_proto_code DEPENDS ${message_code} ${service_code})

# Generated code is slow to optimise and is not where the time goes.
set_source_files_properties(${message_code} ${service_code} PROPERTIES COMPILE_OPTIONS "-O1;-w")

# The messages and their text, for the layers that know no gRPC.
rankbound_add_layer(messages ${CMAKE_CURRENT_SOURCE_DIR}/text)
target_sources(rankbound_messages PRIVATE ${message_code})
# Only macros of ICU are used, so a client need not link it.
target_include_directories(rankbound_messages SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})

# The same with the services. It is installed, as one archive.
rankbound_add_layer(proto)
target_sources(rankbound_proto PRIVATE ${service_code} $<TARGET_OBJECTS:rankbound_messages>)
target_link_libraries(rankbound_proto PUBLIC gRPC::grpc++)

foreach(target rankbound_messages rankbound_proto)
  add_dependencies(${target} rankbound_proto_code)
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
  target_link_libraries(${target} PUBLIC absl::statusor protobuf::libprotobuf
    PRIVATE absl::strings absl::time fmt::fmt)
endforeach()
