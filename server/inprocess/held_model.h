#ifndef RANKBOUND_SERVER_INPROCESS_HELD_MODEL_H_
#define RANKBOUND_SERVER_INPROCESS_HELD_MODEL_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/scoring.h"
#include "server/app/model/model_file.h"

namespace rankbound::server {

// A model file that a caller keeps parsed, to score rows with it again and again. Immutable.
class HeldModel {
 public:
  static absl::StatusOr<HeldModel> Parse(std::string_view json);

  const LoadedModel& loaded() const { return loaded_; }
  // What a matrix's first column is called: 0 if it was so in training, and otherwise 1.
  uint32_t first_number() const { return first_number_; }

  // Writes a score for each row, with none of the cost of reading a table. It returns false where
  // the table reader might have something to say about the matrix, which must then go through it.
  absl::StatusOr<bool> Score(const NumberMatrix& matrix, std::span<double> scores,
                             Work& work) const;

 private:
  explicit HeldModel(LoadedModel loaded);

  LoadedModel loaded_;
  uint32_t first_number_ = 1;
  // By feature. Empty unless each is made from a numbered column of plain numbers.
  std::vector<uint32_t> columns_;
  size_t least_width_ = 0;
  size_t most_width_ = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_INPROCESS_HELD_MODEL_H_
