#ifndef RANKBOUND_SERVER_APP_MODEL_CALLER_SCORES_H_
#define RANKBOUND_SERVER_APP_MODEL_CALLER_SCORES_H_

#include <string>
#include <vector>

#include <optional>
#include "absl/status/statusor.h"
#include "rankbound/v1/certificate.pb.h"
#include "server/app/model/certificate_message.h"
#include "server/app/model/labelled_data.h"

// Certificates for the scores of a model that was made elsewhere.
namespace rankbound::server {

// The table of the scores, and the model's training table if the caller gave one.
class ScoredTables {
 public:
  // `data` was read from `dataset`, with the scores as its only column. Of `stated`, only the
  // direction and the training check's `options` and `new_subjects` are used. Rows that repeat the
  // training table are refused.
  static absl::StatusOr<ScoredTables> Of(LabelledData data, const std::string& dataset,
                                         const std::string& training_dataset,
                                         const v1::CallerScores& stated, const Backend& backend,
                                         Work& work);

  // Its columns are those that it shares with the training table.
  LabelledData& data() { return data_; }

  // Sets the data's `obstacle` and `may_have_copies`, by those columns if they tell the rows apart,
  // and else by the scores.
  absl::Status InspectCopies(Work& work);

  // `model_digest` may be empty.
  absl::StatusOr<Certified> Certify(const CertificatePlan& plan, const std::string& model_digest,
                                    Work& work) const;

 private:
  absl::Status CompareWithTraining(const std::string& dataset, const std::string& training_dataset,
                                   const Backend& backend, Work& work);

  LabelledData data_;
  std::vector<double> scores_;  // A higher one stands for the positive class.
  std::optional<Examples> training_;
  v1::CallerScores record_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_CALLER_SCORES_H_
