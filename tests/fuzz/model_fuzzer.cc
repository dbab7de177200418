// Any model file is refused, or else can be stored, used, certified, verified and exported.

#include <cstdint>

#include "tests/fuzz/fresh_service.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  rankbound::server::FreshService service;
  if (!service.Call("POST /v1/models:import?model_id=m",
                    {reinterpret_cast<const char*>(data), size})) {
    return 0;
  }
  service.Call("POST /v1/datasets?dataset_id=d",
               "label,a,b,kind\n1,2,1e9,x\n0,-1,0,y\n1,,3,z\n0,0.5,NA,\n1,7,2,x\n0,1,1,y\n");
  for (const char* line :
       {"POST /v1/models/m:predict?dataset=d", "POST /v1/models/m:verify?dataset=d",
        "POST /v1/models/m:certify?dataset=d&fixed=model",
        "POST /v1/models/m:certify?dataset=d&fixed=kernel", "GET /metrics"}) {
    service.Call(line, "");
  }
  if (!service.Call("GET /v1/models/m", "") || !service.Call("GET /v1/models/m:export", "")) {
    std::abort();
  }
  return 0;
}
