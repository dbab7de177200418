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

}  // namespace

JoinResult JoinRow(const MonitorRow& incoming, bool may_correct, MonitorRow& known) {
  const bool relabels = incoming.has_label() && incoming.label != known.label;
  const bool corrects = relabels && known.has_label();
  if (corrects && !may_correct) return JoinResult::kConflict;
  MonitorRow joined = known;
  bool adds = relabels;
  for (size_t scorer = 0; scorer < known.scores.size(); ++scorer) {
    const double score = incoming.scores[scorer];
    if (std::isnan(score) || score == known.scores[scorer]) continue;
    if (!std::isnan(known.scores[scorer])) return JoinResult::kConflict;
    joined.scores[scorer] = score;
    adds = true;
  }
  if (relabels) joined.label = incoming.label;
  if (incoming.has_score() && !known.has_score()) {
    joined.time = incoming.time;
    joined.segment = incoming.segment;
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
    return std::tuple(hash, row.time, row.segment);
  };
  return rank(a) < rank(b);
}

std::string EncodeRows(std::span<const MonitorRow> rows) {
  size_t width = 1;
  for (const MonitorRow& row : rows) {
    for (size_t scorer = width; scorer < row.scores.size(); ++scorer) {
      if (!std::isnan(row.scores[scorer])) width = scorer + 1;
    }
  }
  const size_t stride = kScoresAt + width * sizeof(double);
  std::string bytes(1 + rows.size() * stride, static_cast<char>(width));
  char* out = bytes.data() + 1;
  for (const MonitorRow& row : rows) {
    const uint32_t tag = row.segment << 8 | static_cast<uint32_t>(row.label) |
                         (row.has_id ? 4U : 0U) | (row.revises ? 8U : 0U);
    std::memcpy(out, &row.key, sizeof(row.key));
    std::memcpy(out + kTimeAt, &row.time, sizeof(row.time));
    std::memcpy(out + kTagAt, &tag, sizeof(tag));
    std::memcpy(out + kScoresAt, row.scores.data(), stride - kScoresAt);
    out += stride;
  }
  return bytes;
}

std::optional<EncodedRows> EncodedRows::From(std::string_view bytes) {
  if (bytes.empty() || bytes[0] < 1 || bytes[0] > 1 + kMostChallengers) return std::nullopt;
  const size_t stride = kScoresAt + static_cast<size_t>(bytes[0]) * sizeof(double);
  if ((bytes.size() - 1) % stride != 0) return std::nullopt;
  return EncodedRows(bytes.substr(1), stride);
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
  std::memcpy(row.scores.data(), in + kScoresAt, stride_ - kScoresAt);
  row.segment = tag >> 8;
  row.label = static_cast<MonitorRow::Label>(std::min(tag & 3, 2U));
  row.has_id = (tag & 4) != 0;
  row.revises = (tag & 8) != 0;
  return row;
}

}  // namespace rankbound
