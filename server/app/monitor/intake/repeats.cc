#include "server/app/monitor/intake/repeats.h"

#include <bit>

#include "absl/container/flat_hash_set.h"
#include "core/base/random.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

// Of the batch's first `count` rows, in any order. Stored marks depend on it, so it never changes.
// Subjects, weights and versions are left out: rows that come again with them are still a repeat.
uint64_t DigestOfRows(const Batch& batch, size_t count) {
  enum : uint64_t { kHasScore = 1, kHasLabel = 2, kPositive = 4, kNeedsKey = 16, kNeedsTime = 32 };
  std::vector<uint64_t> segments = {0};
  for (const std::string& segment : batch.segments) segments.push_back(RowKey::OfId(segment).low);
  uint64_t sum = 0;
  for (const MonitorRow& row : std::span(batch.rows).first(count)) {
    uint64_t rest = kHasScore | kNeedsKey;
    if (row.has_label()) rest |= kHasLabel;
    if (row.label == MonitorRow::Label::kPositive) rest |= kPositive;
    if (row.time == MonitorRow::kNoTime) rest |= kNeedsTime;
    rest += segments[row.segment] + row.key.low;
    for (const double score : std::span(row.scores).subspan(1)) {
      if (!std::isnan(score)) rest = Mix64(rest + std::bit_cast<uint64_t>(score));
    }
    sum += Mix64(Mix64(Mix64(std::bit_cast<uint64_t>(row.scores[0])) + rest) +
                 static_cast<uint64_t>(row.time));
  }
  return sum;
}

// Independent rows never give the same twenty different scores twice. Returns how many of the first
// rows it takes to have that many, or 0.
size_t TellingRows(const Batch& batch) {
  constexpr size_t kTellingScores = 20;
  // With even one id, the other rows may be a repeat while that one is new.
  if (!batch.ids.empty()) return 0;
  absl::flat_hash_set<double> scores;
  for (size_t count = 1; count <= batch.rows.size(); ++count) {
    if (batch.rows[count - 1].has_score()) scores.insert(batch.rows[count - 1].scores[0]);
    if (scores.size() == kTellingScores) return count;
  }
  return 0;
}

}  // namespace

absl::StatusOr<Repetition> FindRepetition(const Batch& batch, const MonitorState& state,
                                          MonitorStore& store, Micros now, MonitorChange& change) {
  using enum Repetition::Kind;
  stored::Mark own;
  own.set_rows(std::ssize(batch.rows));
  own.set_digest(DigestOfRows(batch, batch.rows.size()));
  std::vector<MonitorChange::Mark> marks;
  const auto earlier = [&](std::string key) -> absl::StatusOr<std::optional<stored::Mark>> {
    RB_ASSIGN_OR_RETURN(const auto body, store.Mark(state.name(), key));
    marks.push_back({std::move(key), now, own.SerializeAsString()});
    if (!body.has_value()) return std::nullopt;
    if (stored::Mark mark; mark.ParseFromString(*body)) return mark;
    return DamagedMonitor(state.name());
  };

  if (!batch.request_id.empty()) {
    RB_ASSIGN_OR_RETURN(const auto mark, earlier("request:" + batch.request_id));
    if (mark.has_value()) {
      const bool same = mark->rows() == 0 || mark->digest() == own.digest();
      return Repetition{same ? kWhole : kReusedRequestId, own.rows()};
    }
  }
  Repetition repetition;
  if (const size_t telling = TellingRows(batch); telling > 0) {
    RB_ASSIGN_OR_RETURN(const auto whole, earlier(fmt::format("rows:{:016x}", own.digest())));
    if (whole.has_value()) return Repetition{kWhole, own.rows()};
    RB_ASSIGN_OR_RETURN(const auto start,
                        earlier(fmt::format("start:{:016x}", DigestOfRows(batch, telling))));
    if (start.has_value()) {
      const bool grown =
          start->rows() < own.rows() && DigestOfRows(batch, start->rows()) == start->digest();
      repetition = grown ? Repetition{kGrown, start->rows()} : Repetition{kSameStart};
    }
  }
  change.marks = std::move(marks);
  return repetition;
}

}  // namespace rankbound::server
