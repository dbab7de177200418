// Any text is a validation plan that runs or fails, or else is refused.

#include <cstdint>
#include <string>

#include "core/table/text.h"
#include "proto/text/json_writer.h"
#include "rankbound/v1/validation.pb.h"
#include "tests/fuzz/fresh_service.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  rankbound::server::FreshService service;
  rankbound::v1::ValidateRequest request;
  request.set_plan(rankbound::ToUtf8(std::string(reinterpret_cast<const char*>(data), size)));
  request.set_report(true);
  request.set_details(true);
  rankbound::v1::PlanFile& file = *request.add_files();
  file.set_name("a.csv");
  file.set_data(rankbound::server::kSmallTable);
  service.Call("POST /v1/validate", rankbound::ToJson(request));
  return 0;
}
