#ifndef RANKBOUND_SERVER_APP_MODEL_INSPECTED_DATA_H_
#define RANKBOUND_SERVER_APP_MODEL_INSPECTED_DATA_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/certify/plan.h"
#include "rankbound/v1/columns.pb.h"
#include "server/app/common/stream.h"
#include "server/app/model/labelled_data.h"

namespace rankbound::server {

// The inspection of a table that a model is trained or certified on. docs/samples.md has the
// rules.

// ReadLabelledData with the subjects and weights that the columns show. A table that can be read in
// two ways is refused.
absl::StatusOr<LabelledData> ReadWithItsDesign(const v1::TableInput& table,
                                               v1::CertifiedData reading,
                                               const std::vector<WantedColumn>& wanted,
                                               ReadMode mode, const Backend& backend, Work& work);

// For a table whose every column is a feature: leaves out the row ids, as the `training` rows show
// them, and refuses what CheckFeatures does. Returns the row ids' names.
absl::StatusOr<std::vector<std::string>> InspectFeatureColumns(const RowSet& training,
                                                               LabelledData& data, Work& work);

// Sets the data's `obstacle` and `may_have_copies` by its rows. Returns the rows that repeat.
absl::StatusOr<int64_t> InspectCopies(LabelledData& data, Work& work);

// A plan that allows for copies, and the sentence that says so.
void AllowForCopies(CertificatePlan& plan, LabelledData& data);

// A refusal that may be due to a design that was found says so.
absl::Status WithFindings(const absl::Status& status, const v1::CertifiedData& data,
                          bool is_training);

// The use case of EvaluationService.InspectFeatures.
absl::StatusOr<v1::InspectFeaturesResponse> InspectFeatures(
    RequestStream<v1::InspectFeaturesRequest>& requests, const Backend& backend, Work& work);

// A bound on training rows counts each subject once, so it refuses a caller who asked for the rows.
absl::Status CheckSubjectsMayCountOnce(const LabelledData& data);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_INSPECTED_DATA_H_
