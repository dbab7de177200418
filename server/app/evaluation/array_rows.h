#ifndef RANKBOUND_SERVER_APP_EVALUATION_ARRAY_ROWS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_ARRAY_ROWS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/limits.h"
#include "server/app/common/stream.h"
#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// Joins the arrays, or the bins, of a stream of requests into rows.
class ArrayRows {
 public:
  ArrayRows(const Limits& limits, Work& work) : limits_(limits), work_(work) {}

  absl::Status Add(const v1::EvaluateRequest& request);
  absl::Status Add(const v1::CompareRequest& request);
  // The scores stay where they are.
  absl::Status Add(const LentArrays& lent);
  // Call it once. The rows are not yet sealed.
  absl::StatusOr<ScoredRows> Finish(const std::string& positive, bool wants_digest);

 private:
  enum class Form { kNone, kPlain, kRaw, kBins };

  absl::Status Use(Form form);
  template <typename Request>
  absl::Status AddShared(const Request& request);
  absl::Status AddRaw(const v1::RawArrays& raw);
  absl::Status AddScores(size_t scorer, std::string_view bytes);
  template <typename T>
  absl::Status Append(std::string_view bytes, std::vector<T>& column, std::string_view what);

  const Limits& limits_;
  Work& work_;
  Form form_ = Form::kNone;
  ScoredRows rows_;
  std::vector<int32_t> plain_labels_;
  absl::flat_hash_map<std::string, uint32_t> segment_places_;
  size_t promised_rows_ = 0;
};

inline constexpr size_t kMostScorers = 32;

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_ARRAY_ROWS_H_
