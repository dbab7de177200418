find_package(ONNX CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd gnutls)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET GLOBAL libpq>=14)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
set(health_proto ${CMAKE_CURRENT_SOURCE_DIR}/rpc/grpc/health/v1/health.proto)
set(health_code ${generated}/grpc/health/v1/health.pb.cc ${generated}/grpc/health/v1/health.pb.h)
add_custom_command(OUTPUT ${health_code}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR}/rpc --cpp_out=${generated} ${health_proto}
  DEPENDS ${health_proto})

foreach(stem app/monitor/stored app/training/stored_order)
  set(proto ${CMAKE_CURRENT_SOURCE_DIR}/${stem}.proto)
  set(code ${generated}/server/${stem}.pb.cc ${generated}/server/${stem}.pb.h)
  add_custom_command(OUTPUT ${code}
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto -I ${PROJECT_SOURCE_DIR}
            --cpp_out=${generated} ${proto}
    DEPENDS ${proto})
  list(APPEND stored_code ${code})
endforeach()
set_source_files_properties(${health_code} ${stored_code} PROPERTIES COMPILE_OPTIONS "-O1;-w")

# What the linter needs of a build.
add_custom_target(rankbound_generated DEPENDS ${health_code} ${stored_code})
add_dependencies(rankbound_generated rankbound_proto_code)

# The interface alone. Only a program chooses an implementation.
file(GLOB store_sources CONFIGURE_DEPENDS store/*.cc)
rankbound_add_layer(store)
rankbound_add_sources(rankbound_store ${store_sources})
target_link_libraries(rankbound_store PUBLIC rankbound::core)

rankbound_add_layer(sql_store store/sql)
target_link_libraries(rankbound_sql_store PUBLIC rankbound::store PRIVATE PkgConfig::xxhash)

rankbound_add_layer(sqlite_store store/sqlite)
target_link_libraries(rankbound_sqlite_store PUBLIC rankbound::sql_store PRIVATE PkgConfig::sqlite)

# A backup of it is a SQLite file.
rankbound_add_layer(postgres_store store/postgres)
target_link_libraries(rankbound_postgres_store PUBLIC rankbound::sqlite_store
  PRIVATE PkgConfig::libpq)

option(RANKBOUND_ARROW "Read Parquet and Arrow files, if Apache Arrow is found" ON)
if(RANKBOUND_ARROW)
  find_package(Parquet CONFIG QUIET)
endif()
if(RANKBOUND_ARROW AND Parquet_FOUND)
  rankbound_add_layer(columnar columnar/arrow)
  target_link_libraries(rankbound_columnar PRIVATE Parquet::parquet_shared)
else()
  rankbound_add_layer(columnar)
  target_sources(rankbound_columnar PRIVATE columnar/without_arrow.cc)
endif()
target_link_libraries(rankbound_columnar PUBLIC rankbound::core)

rankbound_add_layer(jobs jobs)
target_link_libraries(rankbound_jobs PUBLIC rankbound::core)

rankbound_add_layer(report report)
target_compile_definitions(rankbound_report PUBLIC RANKBOUND_VERSION="${PROJECT_VERSION}")
target_link_libraries(rankbound_report PUBLIC rankbound::core rankbound::messages absl::time)

# The use cases convert stored data as they load it, and the conversions write through them.
rankbound_add_layer(app app upgrade)
target_sources(rankbound_app PRIVATE ${stored_code})
add_dependencies(rankbound_app rankbound_generated)
target_include_directories(rankbound_app SYSTEM PRIVATE ${generated})
target_link_libraries(rankbound_app
  PUBLIC rankbound::jobs rankbound::report rankbound::store PkgConfig::prometheus
  PRIVATE rankbound::columnar OpenSSL::Crypto PkgConfig::yaml simdjson::simdjson spdlog::spdlog
          # Debian's older ONNX has no namespace for its targets.
          $<IF:$<TARGET_EXISTS:ONNX::onnx_proto>,ONNX::onnx_proto,onnx_proto>)

rankbound_add_layer(rpc rpc)
target_sources(rankbound_rpc PRIVATE ${health_code})
add_dependencies(rankbound_rpc rankbound_generated)
target_include_directories(rankbound_rpc SYSTEM PRIVATE ${generated})
target_link_libraries(rankbound_rpc PUBLIC rankbound::app rankbound::proto
  PRIVATE gRPC::grpc++_reflection)
if(gRPC_VERSION VERSION_GREATER_EQUAL 1.65)
  target_compile_definitions(rankbound_rpc PRIVATE RANKBOUND_GRPC_LOGS_THROUGH_ABSEIL)
  target_link_libraries(rankbound_rpc PRIVATE absl::log_globals absl::log_initialize
    absl::log_sink_registry)
endif()

include(web/embed.cmake)
rankbound_embed_page(${generated}/web_assets.cc)
rankbound_add_layer(web web)
target_sources(rankbound_web PRIVATE ${generated}/web_assets.cc)

rankbound_add_layer(http http)
target_link_libraries(rankbound_http PUBLIC rankbound::app
  PRIVATE rankbound::web PkgConfig::microhttpd)

rankbound_add_layer(inprocess inprocess)
target_link_libraries(rankbound_inprocess PUBLIC rankbound::app PRIVATE rankbound::sqlite_store)

# All but HTTP: this much also runs inside the rankbound command.
add_library(rankbound_server INTERFACE)
add_library(rankbound::server ALIAS rankbound_server)
target_link_libraries(rankbound_server INTERFACE rankbound::rpc rankbound::sqlite_store)

file(GLOB program_sources CONFIGURE_DEPENDS program/*.cc)
add_executable(rankbound-server)
rankbound_add_sources(rankbound-server ${program_sources})
rankbound_configure(rankbound-server)
target_compile_options(rankbound-server PRIVATE -O1)
target_link_libraries(rankbound-server PRIVATE rankbound::server rankbound::http
  rankbound::postgres_store OpenSSL::SSL PkgConfig::curl)
