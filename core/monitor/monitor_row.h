#ifndef RANKBOUND_CORE_MONITOR_MONITOR_ROW_H_
#define RANKBOUND_CORE_MONITOR_MONITOR_ROW_H_

#include <array>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rankbound {

// Microseconds since 1970.
using Micros = int64_t;

// Stands for a row's id.
struct RowKey {
  // XXH3's 128 bits. Stored rows depend on it, so it never changes.
  static RowKey OfId(std::string_view id);

  auto operator<=>(const RowKey&) const = default;

  uint64_t high = 0;
  uint64_t low = 0;
};

inline constexpr int kMostChallengers = 3;

// All that is known of one row of a monitor.
struct MonitorRow {
  enum class Label : uint8_t { kNone, kNegative, kPositive };
  static constexpr Micros kNoTime = std::numeric_limits<Micros>::min();

  bool has_score() const { return !std::isnan(scores[0]); }
  // Only the champion's score, or word that it is missing, gives a row a time of its own.
  bool has_window() const { return has_score() || score_is_missing; }
  bool has_weight() const { return weight != 1 || weight_is_stated; }
  bool has_label() const { return label != Label::kNone; }

  RowKey key;
  // Of the prediction. Until the row has a window, when the row was first heard of.
  Micros time = kNoTime;
  // The champion's and then each challenger's. NaN until it comes.
  std::array<double, 1 + kMostChallengers> scores = {NAN, NAN, NAN, NAN};
  uint64_t subject = 0;  // 0 for none.
  float weight = 1;
  // The numbers of the tracks that it counts in, beside that of all rows. 0 for none. Below 2^24.
  uint32_t segment = 0;
  uint32_t version = 0;
  Label label = Label::kNone;
  bool has_id = false;
  bool revises = false;  // Its window holds an earlier version of it.
  // The champion should have scored it, and has not. Its window counts it, but does not hold it.
  bool score_is_missing : 1 = false;
  bool weight_is_stated : 1 = false;    // Tells a weight of 1 from none.
  bool subject_is_a_guess : 1 = false;  // It gives way to any other, and contradicts none.
};

enum class JoinResult { kDuplicate, kAdded, kCorrected, kConflict };

// Adds to `known` what `incoming` brings. Another score, subject or weight for the same id is a
// conflict, and so is another label unless `may_correct`. A conflict changes nothing.
JoinResult JoinRow(const MonitorRow& incoming, bool may_correct, MonitorRow& known);

// An order by key that is the same for every arrangement of a batch. Where a batch contradicts
// itself about an id, it decides which version wins, and favours no score and no label.
bool InJoiningOrder(const MonitorRow& a, const MonitorRow& b);

// The stored forms, which never change. One byte for the number s of scores a row, then for each
// row 16 bytes of key, 8 of time, 4 of segment and flags, and 8 s of scores, all little-endian.
// Only if some row needs them, the first byte is 16 + s, and each row ends with 8 bytes of subject,
// 4 of weight and 4 of version.
std::string EncodeRows(std::span<const MonitorRow> rows);

// Reads those forms in place.
class EncodedRows {
 public:
  // Nothing if the bytes are not whole rows.
  static std::optional<EncodedRows> From(std::string_view bytes);

  size_t size() const { return bytes_.size() / stride_; }
  RowKey key(size_t index) const;
  MonitorRow operator[](size_t index) const;

 private:
  EncodedRows(std::string_view bytes, size_t scores_end, size_t stride)
      : bytes_(bytes), scores_end_(scores_end), stride_(stride) {}

  std::string_view bytes_;
  size_t scores_end_;
  size_t stride_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_MONITOR_ROW_H_
