// Any series of JSON requests gets answers or refusals. An input is requests parted by "\n--\n",
// each a line such as "POST /v1/plan" and then a body.

#include <cstdint>

#include "tests/fuzz/fresh_service.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  rankbound::server::FreshService service;
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  for (const absl::string_view request : absl::StrSplit(input, absl::MaxSplits("\n--\n", 8))) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(request, absl::MaxSplits('\n', 1));
    service.Call(parts.first, parts.second);
  }
  return 0;
}
