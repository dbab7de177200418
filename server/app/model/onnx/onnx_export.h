#ifndef RANKBOUND_SERVER_APP_MODEL_ONNX_ONNX_EXPORT_H_
#define RANKBOUND_SERVER_APP_MODEL_ONNX_ONNX_EXPORT_H_

#include <string>

#include "server/app/model/model_file.h"

namespace rankbound::server {

// The bytes of an ONNX model that gives the same scores and probabilities. docs/models.md lists its
// inputs and outputs.
std::string OnnxOf(const LoadedModel& loaded);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_ONNX_ONNX_EXPORT_H_
