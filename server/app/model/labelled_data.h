#ifndef RANKBOUND_SERVER_APP_MODEL_LABELLED_DATA_H_
#define RANKBOUND_SERVER_APP_MODEL_LABELLED_DATA_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/examples.h"
#include "core/model/model.h"
#include "core/table/options.h"
#include "rankbound/v1/certificate.pb.h"
#include "server/app/common/backend.h"

namespace rankbound::server {

// A stored data set, read for training or certifying.
struct LabelledData {
  Examples examples;
  LineMap lines;
  v1::CertifiedData description;
  std::vector<std::string> warnings;
};

struct WantedColumn {
  std::string name;
  ReadAs as = ReadAs::kNumber;
  bool required = false;
};

// The columns that `model` reads, each once.
std::vector<WantedColumn> ColumnsOf(const Model& model);

// Finds them in a header, as loosely as Header::Find does.
absl::StatusOr<std::vector<ColumnRequest>> RequestsFor(const std::vector<WantedColumn>& wanted,
                                                       const Header& header);

// Which columns become Examples::columns: those in `wanted`, under those names, or else all but
// the label, the subject and those in `ignored`.
struct ColumnChoice {
  std::vector<WantedColumn> wanted;
  std::vector<std::string> ignored;
};

// Of `reading`, only the label, positive, subject and options are used.
absl::StatusOr<LabelledData> ReadLabelledData(const std::string& dataset,
                                              const v1::CertifiedData& reading,
                                              const ColumnChoice& choice, const Backend& backend,
                                              Work& work);

// For any request with those four fields.
template <typename Request>
v1::CertifiedData ReadingOf(const Request& request) {
  v1::CertifiedData reading;
  reading.set_label(request.label());
  reading.set_positive(request.positive());
  reading.set_subject(request.subject());
  *reading.mutable_options() = request.table_options();
  return reading;
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_LABELLED_DATA_H_
