#include "core/monitor/monitor_row.h"

#include <xxhash.h>
#include <algorithm>
#include <bit>
#include <cstring>
#include <tuple>

#include "core/base/random.h"

namespace rankbound {

RowKey RowKey::OfId(std::string_view id) {
  const XXH128_hash_t hash = XXH3_128bits(id.data(), id.size());
  return {hash.high64, hash.low64};
}

namespace {

static_assert(std::endian::native == std::endian::little,
              "fields are stored as they lie in memory");

constexpr size_t kTimeAt = 16;
constexpr size_t kTagAt = 24;
constexpr size_t kScoresAt = 28;

// What the wider form adds to each row.
struct RowEnding {
  uint64_t subject;
  float weight;
  uint32_t version;
};
static_assert(sizeof(RowEnding) == 16);
constexpr size_t kWiderForm = 16;

// In a row's tag, between its label and its segment.
constexpr uint32_t kHasIdFlag = 4;
constexpr uint32_t kRevisesFlag = 8;
constexpr uint32_t kMissingScoreFlag = 16;
constexpr uint32_t kStatedWeightFlag = 32;
constexpr uint32_t kGuessedSubjectFlag = 64;

uint32_t TagOfRow(const MonitorRow& row) {
  return row.segment << 8 | static_cast<uint32_t>(row.label) | (row.has_id ? kHasIdFlag : 0) |
         (row.revises ? kRevisesFlag : 0) | (row.score_is_missing ? kMissingScoreFlag : 0) |
         (row.weight_is_stated ? kStatedWeightFlag : 0) |
         (row.subject_is_a_guess ? kGuessedSubjectFlag : 0);
}

// False if they contradict what is known.
bool JoinSubjectAndWeight(const MonitorRow& incoming, MonitorRow& known) {
  if (incoming.subject != 0) {
    if (known.subject == 0 || (known.subject_is_a_guess && !incoming.subject_is_a_guess)) {
      known.subject = incoming.subject;
      known.subject_is_a_guess = incoming.subject_is_a_guess;
    }
    if (incoming.subject != known.subject && !incoming.subject_is_a_guess) return false;
  }
  if (!incoming.has_weight()) return true;
  if (known.has_weight()) return incoming.weight == known.weight;
  known.weight = incoming.weight;
  known.weight_is_stated = true;
  return true;
}

}  // namespace

JoinResult JoinRow(const MonitorRow& incoming, bool may_correct, MonitorRow& known) {
  const bool relabels = incoming.has_label() && incoming.label != known.label;
  const bool corrects = relabels && known.has_label();
  if (corrects && !may_correct) return JoinResult::kConflict;
  MonitorRow joined = known;
  if (!JoinSubjectAndWeight(incoming, joined)) return JoinResult::kConflict;
  bool adds = relabels || joined.subject != known.subject || joined.weight != known.weight;
  for (size_t scorer = 0; scorer < known.scores.size(); ++scorer) {
    const double score = incoming.scores[scorer];
    if (std::isnan(score) || score == known.scores[scorer]) continue;
    if (!std::isnan(known.scores[scorer])) return JoinResult::kConflict;
    joined.scores[scorer] = score;
    adds = true;
  }
  if (relabels) joined.label = incoming.label;
  if (incoming.has_score() ? !known.has_score() : incoming.has_window() && !known.has_window()) {
    joined.score_is_missing = incoming.score_is_missing;
    joined.time = incoming.time;
    joined.segment = incoming.segment;
    joined.version = incoming.version;
    adds = true;
  }
  known = joined;
  return corrects ? JoinResult::kCorrected : adds ? JoinResult::kAdded : JoinResult::kDuplicate;
}

bool InJoiningOrder(const MonitorRow& a, const MonitorRow& b) {
  if (a.key != b.key || !a.has_id || !b.has_id) {
    return std::tie(a.key, a.has_id) < std::tie(b.key, b.has_id);
  }
  const auto rank = [](const MonitorRow& row) {
    uint64_t hash = row.key.low + static_cast<uint64_t>(row.label);
    for (const double score : row.scores) hash = Mix64(hash ^ std::bit_cast<uint64_t>(score));
    // Mixed, so that no weight is favoured either.
    const uint64_t design = Mix64(hash ^ row.subject ^ std::bit_cast<uint32_t>(row.weight));
    return std::tuple(hash, row.time, row.segment, row.version, design, TagOfRow(row));
  };
  return rank(a) < rank(b);
}

std::string EncodeRows(std::span<const MonitorRow> rows) {
  size_t width = 1;
  bool is_wider = false;
  for (const MonitorRow& row : rows) {
    is_wider |= row.subject != 0 || row.weight != 1 || row.version != 0;
    for (size_t scorer = width; scorer < row.scores.size(); ++scorer) {
      if (!std::isnan(row.scores[scorer])) width = scorer + 1;
    }
  }
  const size_t scores_end = kScoresAt + width * sizeof(double);
  const size_t stride = scores_end + (is_wider ? sizeof(RowEnding) : 0);
  std::string bytes(1 + rows.size() * stride,
                    static_cast<char>(width + (is_wider ? kWiderForm : 0)));
  char* out = bytes.data() + 1;
  for (const MonitorRow& row : rows) {
    const uint32_t tag = TagOfRow(row);
    std::memcpy(out, &row.key, sizeof(row.key));
    std::memcpy(out + kTimeAt, &row.time, sizeof(row.time));
    std::memcpy(out + kTagAt, &tag, sizeof(tag));
    std::memcpy(out + kScoresAt, row.scores.data(), scores_end - kScoresAt);
    if (is_wider) {
      const RowEnding ending = {row.subject, row.weight, row.version};
      std::memcpy(out + scores_end, &ending, sizeof(ending));
    }
    out += stride;
  }
  return bytes;
}

std::optional<EncodedRows> EncodedRows::From(std::string_view bytes) {
  const size_t form = bytes.empty() ? 0 : static_cast<uint8_t>(bytes[0]);
  const size_t width = form & ~kWiderForm;
  if (width < 1 || width > 1 + kMostChallengers) return std::nullopt;
  const size_t scores_end = kScoresAt + width * sizeof(double);
  const size_t stride = scores_end + (form == width ? 0 : sizeof(RowEnding));
  if ((bytes.size() - 1) % stride != 0) return std::nullopt;
  return EncodedRows(bytes.substr(1), scores_end, stride);
}

RowKey EncodedRows::key(size_t index) const {
  std::array<uint64_t, 2> halves = {};
  std::memcpy(halves.data(), bytes_.data() + index * stride_, sizeof(halves));
  return {halves[0], halves[1]};
}

MonitorRow EncodedRows::operator[](size_t index) const {
  const char* in = bytes_.data() + index * stride_;
  MonitorRow row = {.key = key(index)};
  uint32_t tag = 0;
  std::memcpy(&row.time, in + kTimeAt, sizeof(row.time));
  std::memcpy(&tag, in + kTagAt, sizeof(tag));
  std::memcpy(row.scores.data(), in + kScoresAt, scores_end_ - kScoresAt);
  if (stride_ > scores_end_) {
    RowEnding ending = {};
    std::memcpy(&ending, in + scores_end_, sizeof(ending));
    row.subject = ending.subject;
    row.weight = ending.weight;
    row.version = ending.version;
  }
  row.segment = tag >> 8;
  row.label = static_cast<MonitorRow::Label>(std::min(tag & 3, 2U));
  row.has_id = (tag & kHasIdFlag) != 0;
  row.revises = (tag & kRevisesFlag) != 0;
  row.score_is_missing = (tag & kMissingScoreFlag) != 0;
  row.weight_is_stated = (tag & kStatedWeightFlag) != 0;
  row.subject_is_a_guess = (tag & kGuessedSubjectFlag) != 0;
  return row;
}

}  // namespace rankbound
