#ifndef RANKBOUND_SERVER_REPORT_MODEL_PAGE_H_
#define RANKBOUND_SERVER_REPORT_MODEL_PAGE_H_

#include <string>

#include "rankbound/v1/model.pb.h"
#include "rankbound/v1/training.pb.h"

namespace rankbound::server {

// A self-contained HTML page about a model and the certificate that it has now. `curve` is that of
// the certified rows, and `run` the one that trained it. Either may be empty.
std::string ReportOf(const v1::Model& model, const std::string& shown_name,
                     const v1::RocCurve& curve, const v1::Run& run,
                     const google::protobuf::Timestamp& written);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_MODEL_PAGE_H_
