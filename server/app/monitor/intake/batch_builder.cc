#include "server/app/monitor/intake/batch_builder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/table/id_hash.h"
#include "core/table/text.h"

namespace rankbound::server {

uint64_t SubjectOfName(std::string_view name) {
  return IsMissingMarker(Trim(name)) ? 0 : SubjectOfHash(IdHash(name));
}

uint64_t SubjectOfHash(double hash) {
  return std::isnan(hash) ? 0 : std::max<uint64_t>(std::bit_cast<uint64_t>(hash), 1);
}

BatchBuilder::BatchBuilder(const BatchDialect& dialect, size_t scorer, const Backend& backend,
                           Work& work)
    : dialect_(dialect),
      scorer_(scorer),
      limits_(backend.limits),
      work_(work),
      latest_seconds_(static_cast<double>(absl::ToUnixSeconds(backend.now() + absl::Hours(24)))) {}

absl::Status BatchBuilder::Expect(size_t rows, size_t id_bytes) {
  // A batch becomes one run of ids, which must have fewer than 2^24 blocks.
  const int64_t most = std::min<int64_t>(limits_.max_pending_labels, 100'000'000);
  if (std::cmp_greater(size() + rows, most)) {
    return ResourceExhausted(
        "a batch may have at most {} rows (the server's --max-pending-labels); send several", most);
  }
  // A growing vector holds up to three times its rows.
  const size_t bytes = 3 * rows * (sizeof(MonitorRow) + sizeof(std::string)) + id_bytes;
  return work_.Reserve(static_cast<int64_t>(bytes), "the batch's rows");
}

absl::Status BatchBuilder::Add(const IncomingRow& incoming) {
  MonitorRow row = {.scores = incoming.scores,
                    .subject = incoming.subject,
                    .has_id = !incoming.id.empty(),
                    .subject_is_a_guess = incoming.subject_is_a_guess};
  for (double& score : row.scores)
    score = std::isnan(score) ? NAN : score + 0.0;  // Folds -0 into 0.
  if (incoming.positive) {
    row.label = *incoming.positive ? MonitorRow::Label::kPositive : MonitorRow::Label::kNegative;
  }
  if (incoming.should_have_score && std::isnan(row.scores[scorer_])) {
    // Where predictions have times, a label without one is about a prediction on another line.
    const bool is_a_label_alone =
        row.has_id && row.has_label() && incoming.seconds && std::isnan(*incoming.seconds);
    row.score_is_missing = scorer_ == 0 && !is_a_label_alone;
    missing_challenger_scores_ += scorer_ > 0 ? 1 : 0;
  }
  if (incoming.weight) RB_RETURN_IF_ERROR(TakeWeight(*incoming.weight, row));
  RB_RETURN_IF_ERROR(CheckCanBeJoined(incoming, row));
  if (row.has_window()) RB_RETURN_IF_ERROR(TakePlace(incoming, row));
  if (row.has_id) {
    row.key = dialect_.KeyOf(incoming.id);
    batch_.ids.emplace_back(incoming.id);
  }
  batch_.rows.push_back(row);
  return absl::OkStatus();
}

absl::Status BatchBuilder::CheckCanBeJoined(const IncomingRow& incoming,
                                            const MonitorRow& row) const {
  const auto is_given = [](double score) { return !std::isnan(score); };
  if (!incoming.should_have_score && !row.has_label() && !(row.has_id && row.has_weight()) &&
      std::none_of(row.scores.begin(), row.scores.end(), is_given)) {
    return InvalidArgument("there is neither a score nor a label");
  }
  if (row.has_id) return absl::OkStatus();
  if (scorer_ > 0) {
    return InvalidArgument("a challenger's score needs an id, by which it joins the champion's");
  }
  if (row.score_is_missing || (row.has_score() && row.has_label())) return absl::OkStatus();
  return InvalidArgument("a {} needs an id, by which its {} can be joined to it",
                         row.has_label() ? "label without a score" : "score without a label",
                         row.has_label() ? "score" : "label");
}

absl::Status BatchBuilder::TakeWeight(double weight, MonitorRow& row) const {
  if (std::isnan(weight)) {
    if (!row.has_label() || row.score_is_missing) return absl::OkStatus();
    return InvalidArgument(
        "the row has a label but no weight; give 1 for a row that was sure to be kept and "
        "labelled");
  }
  if (weight < 0 || weight > std::numeric_limits<float>::max()) {
    return InvalidArgument("{} is not a weight, which is 0 or more, and below 1e38", weight);
  }
  // Rounded down, so that a weight at its cap stays within it.
  row.weight = static_cast<float>(weight + 0.0);
  if (row.weight > weight) row.weight = std::nextafter(row.weight, 0.0F);
  row.weight_is_stated = true;
  return dialect_.caps.Check(row);
}

absl::Status BatchBuilder::TakePlace(const IncomingRow& incoming, MonitorRow& row) {
  if (!incoming.segment.empty()) {
    RB_ASSIGN_OR_RETURN(row.segment, NumberOf(incoming.segment, batch_.segments, segment_numbers_));
  }
  const std::string_view version = incoming.version.empty() ? dialect_.champion : incoming.version;
  if (!version.empty()) {
    RB_ASSIGN_OR_RETURN(row.version, NumberOf(version, batch_.versions, version_numbers_));
  }
  if (!incoming.seconds || (row.score_is_missing && std::isnan(*incoming.seconds))) {
    return absl::OkStatus();
  }
  if (!(*incoming.seconds >= 0 && *incoming.seconds <= latest_seconds_)) {
    return InvalidArgument(
        "the time is {} seconds from 1970, which is before then or more than a day ahead of the "
        "server's clock; check its unit",
        *incoming.seconds);
  }
  row.time = std::llround(*incoming.seconds * 1e6);
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> BatchBuilder::NumberOf(std::string_view name,
                                                std::vector<std::string>& names, Numbers& numbers) {
  const auto found = numbers.find(absl::string_view(name.data(), name.size()));
  if (found != numbers.end()) return found->second;
  // In a growing list and a growing map.
  const size_t bytes = 2 * name.size() + 6 * sizeof(std::string);
  RB_RETURN_IF_ERROR(work_.Reserve(static_cast<int64_t>(bytes), "the segments and versions"));
  names.emplace_back(name);
  return numbers[names.back()] = names.size();
}

Batch BatchBuilder::Finish(const v1::AppendRequest& first) {
  if (missing_challenger_scores_ > 0) {
    Warn(fmt::format(
        "Rows that bring no score of the challenger: {}. Its lead is measured without them.",
        WithCommas(missing_challenger_scores_)));
  }
  batch_.request_id = first.request_id();
  batch_.independent_rows = first.independent_rows();
  batch_.dialect = dialect_;
  return std::move(batch_);
}

}  // namespace rankbound::server
