#ifndef RANKBOUND_SERVER_APP_MODEL_TRAINING_ROWS_H_
#define RANKBOUND_SERVER_APP_MODEL_TRAINING_ROWS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/assumptions.h"
#include "core/certify/plan.h"
#include "rankbound/v1/model_file.pb.h"
#include "server/app/model/labelled_data.h"
#include "server/app/model/model_file.h"

// Keeps the rows that a model was trained on out of its certificates.

namespace rankbound::server {

// Sets the file's training_rows and, if there are subjects, its training_subjects. `seen` are the
// rows that trained the model.
absl::Status AddFingerprints(const Model& model, const LabelledData& data,
                             std::span<const uint32_t> seen, v1::ModelFile& file, Work& work);

// Each refuses a table that repeats training rows, unless the bound can allow for them, or that has
// subjects with the names of training subjects, unless the caller says that they are new.
absl::Status CheckRowsAreFresh(const LoadedModel& loaded, bool has_new_subjects, LabelledData& data,
                               Work& work);
absl::Status CheckRowsAreFresh(const LabelledData& training, bool has_new_subjects,
                               LabelledData& holdout, Work& work);

// So that a bound which allows for copies also allows for those of the model's training rows. Its
// certificate then has this assumption, by which verify knows to do the same.
absl::Status RecogniseTrainingRows(const LoadedModel& loaded, LabelledData& data, Work& work);
inline constexpr Assumption kCopiesAreRecognised = {
    "copies-are-recognised",
    "If rows are copies of training rows, the model's file recognises them. If there were over "
    "32,768 different training rows, it knows only a sample of them."};

// The two halves of CheckRowsAreFresh. `table` is what a refusal calls `other`.
absl::Status CheckRowsDiffer(const Examples& training, const char* table, LabelledData& other,
                             Work& work);
absl::Status CheckSubjectsAreNew(const LabelledData& training, const LabelledData& other,
                                 const char* table);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_TRAINING_ROWS_H_
