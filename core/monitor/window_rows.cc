#include "core/monitor/window_rows.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "core/base/random.h"
#include "core/sample/sort.h"

namespace rankbound {

WindowRows::WindowRows(const StreamTerms& terms, int challengers, size_t revisions)
    : terms_(terms), challengers_(challengers) {
  revised_.reserve(revisions);
}

void WindowRows::Add(const MonitorRow& row) {
  if (row.has_id) {
    const std::pair key(row.key.high, row.key.low);
    if (row.revises ? !revised_.insert(key).second : revised_.contains(key)) return;
  }
  rows_.push_back({row.scores[0], row.weight, row.segment, row.version, row.label});
  if (row.subject != 0) {
    subjects_.resize(rows_.size());
    subjects_.back() = row.subject;
  }
  for (size_t place = 0; place < challengers_.size(); ++place)
    challengers_[place].push_back(row.scores[1 + place]);
}

// Equal scores are put in an order of their own, so that draws and sums never depend on arrival.
std::vector<uint32_t> WindowRows::Order() const {
  std::vector<double> scores;
  scores.reserve(rows_.size());
  for (const CountedRow& row : rows_) scores.push_back(row.score);
  std::vector<uint32_t> order = AscendingOrder(scores);
  const auto rank_of = [this](uint32_t place) {
    const CountedRow& row = rows_[place];
    uint64_t others = 0;
    for (const std::vector<double>& each : challengers_)
      others = Mix64(others + std::bit_cast<uint64_t>(each[place]));
    return std::tuple(subjects_.empty() ? 0 : subjects_[place], row.segment, row.version, others,
                      row.weight, row.label);
  };
  for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
    while (end != order.end() && scores[*end] == scores[*begin]) ++end;
    if (end - begin > 1) std::ranges::sort(begin, end, {}, rank_of);
  }
  if (std::ranges::any_of(rows_, &CountedRow::version))
    std::ranges::stable_sort(order, {}, [this](uint32_t place) { return rows_[place].version; });
  return order;
}

std::vector<uint64_t> WindowRows::KeepOneRowOfEachSubject(
    uint64_t seed, const absl::flat_hash_set<uint64_t>& resting) {
  // How many of its rows are still to be passed before the drawn one.
  absl::flat_hash_map<uint64_t, int64_t> to_pass;
  for (const uint64_t subject : subjects_) ++to_pass[subject];
  for (auto& [subject, rows] : to_pass)
    rows = static_cast<int64_t>(Random(seed, subject).Below(static_cast<uint64_t>(rows)));
  std::vector<uint64_t> positive;
  std::vector<uint32_t> drawn;
  for (const uint32_t place : counted_) {
    const uint64_t subject = subjects_[place];
    if (subject != 0 && to_pass[subject]-- != 0) continue;
    if (subject != 0 && rows_[place].is_positive()) positive.push_back(subject);
    if (!resting.contains(subject)) drawn.push_back(place);
  }
  counted_ = std::move(drawn);
  std::ranges::sort(positive);
  return positive;
}

std::vector<uint64_t> WindowRows::Draw(uint64_t seed,
                                       const absl::flat_hash_set<uint64_t>& resting) {
  if (!subjects_.empty()) subjects_.resize(rows_.size());
  counted_ = Order();
  // Every row takes a draw, so a label that comes later changes no other row's.
  if (const auto& caps = terms_.caps) {
    Random random(seed);
    for (const uint32_t place : counted_) {
      CountedRow& row = rows_[place];
      row.is_kept = random.Uniform() * (*caps)[row.is_positive()] < row.weight;
    }
  }
  std::vector<uint64_t> positive;
  if (!subjects_.empty()) positive = KeepOneRowOfEachSubject(seed, resting);
  for (const uint32_t place : counted_) {
    for (const uint32_t track : {rows_[place].segment, rows_[place].version}) {
      if (track > 0) by_track_[track].push_back(place);
    }
  }
  return positive;
}

std::vector<CountedRow> WindowRows::RowsOfTrack(uint32_t track) const {
  const auto found = by_track_.find(track);
  if (track > 0 && found == by_track_.end()) return {};
  const std::vector<uint32_t>& places = track == 0 ? counted_ : found->second;
  std::vector<CountedRow> rows;
  rows.reserve(places.size());
  for (const uint32_t place : places) rows.push_back(rows_[place]);
  return rows;
}

WindowRows::Lead WindowRows::LeadOf(int challenger) const {
  Lead lead;
  std::map<uint32_t, std::array<std::vector<ScorePair>, 2>> by_version;
  for (const uint32_t place : counted_) {
    const CountedRow& row = rows_[place];
    const double score = challengers_[challenger][place];
    if (std::isnan(score)) continue;
    ++lead.rows;
    if (row.is_kept && (row.has_label() || terms_.unlabelled_as_negative))
      by_version[row.version][row.is_positive()].push_back({row.score, score});
  }
  for (auto& [version, classes] : by_version) lead.bets += BetOnLead(classes[1], classes[0]);
  return lead;
}

}  // namespace rankbound
