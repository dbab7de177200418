#include "core/sequential/ledger.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "core/base/random.h"

namespace rankbound {
namespace {

constexpr uint32_t kLabelFlags = LedgerRow::kHasLabel | LedgerRow::kPositive;

// An order that is the same for every arrangement of a batch. Where a batch contradicts itself
// about an id, it decides which version wins, and favours no score and no label.
bool InCanonicalOrder(const LedgerRow& a, const LedgerRow& b) {
  if (a.order.key != b.order.key) return a.order.key < b.order.key;
  const auto rank = [](const LedgerRow& row) {
    const auto score_bits = std::bit_cast<uint64_t>(row.score);
    return std::tuple(Mix64(Mix64(row.order.key.low ^ score_bits) + row.flags), row.order.time,
                      row.segment);
  };
  return rank(a) < rank(b);
}

bool Contradicts(const LedgerRow& incoming, const LedgerRow& known) {
  const auto both = [&](LedgerRow::Flag flag) { return incoming.Is(flag) && known.Is(flag); };
  return (both(LedgerRow::kHasScore) && incoming.score != known.score) ||
         (both(LedgerRow::kHasLabel) &&
          incoming.Is(LedgerRow::kPositive) != known.Is(LedgerRow::kPositive));
}

}  // namespace

Ledger::Outcome Ledger::Add(std::vector<LedgerRow> rows, Micros now) {
  CompleteRows(rows, now);
  ++position_.pages_written;
  // New versions overwrite the batch from the front, and the page takes over its storage.
  Page& page = pages_.emplace_back(Page{.rows = std::move(rows)});
  Outcome outcome;
  size_t kept = 0;
  for (const LedgerRow& incoming : page.rows) {
    if (const std::optional<LedgerRow> version = Merge(incoming, now, outcome)) {
      Index(page.rows[kept++] = *version);
    }
  }
  if (kept < page.rows.size()) {
    std::vector<LedgerRow> tight(page.rows.data(), page.rows.data() + kept);
    for (const LedgerRow& row : tight) {
      latest_.erase(row.order.key);
      latest_.insert(&row);
    }
    page.rows = std::move(tight);
  }
  return outcome;
}

void Ledger::CompleteRows(std::vector<LedgerRow>& rows, Micros now) {
  std::sort(rows.begin(), rows.end(), InCanonicalOrder);
  Random keys(static_cast<uint64_t>(position_.pages_written));
  for (LedgerRow& row : rows) {
    if (row.Is(LedgerRow::kNeedsKey)) row.order.key = {keys.Next(), keys.Next()};
    if (row.Is(LedgerRow::kNeedsTime) && row.Is(LedgerRow::kHasScore)) {
      if (now >= position_.cohort_time + waits_.cohort) position_.cohort_time = now;
      // A row with no time of its own is never late, even if the clock was set back.
      row.order.time = std::max(position_.cohort_time, position_.last_entered.time);
    }
    row.flags &= ~(LedgerRow::kNeedsKey | LedgerRow::kNeedsTime);
  }
}

std::optional<LedgerRow> Ledger::Merge(LedgerRow incoming, Micros now, Outcome& outcome) const {
  const auto found = latest_.find(incoming.order.key);
  LedgerRow row =
      found == latest_.end() ? LedgerRow{.order = {.key = incoming.order.key}} : **found;
  if (Contradicts(incoming, row)) {
    outcome.conflicts.push_back(incoming.order.key);
    return std::nullopt;
  }
  if ((incoming.flags & ~row.flags) == 0) {
    ++outcome.duplicates;
    return std::nullopt;
  }
  if (incoming.Is(LedgerRow::kHasScore) && !row.Is(LedgerRow::kHasScore)) {
    incoming.flags |= row.flags & kLabelFlags;
    row = incoming;
    row.wait_start = std::max(now, row.order.time);
    const RowOrder& last = position_.last_entered;
    row.order.round = row.order.time == last.time ? last.round + 1 : 0;
  }
  row.flags |= incoming.flags & kLabelFlags;
  if (row.Is(LedgerRow::kHasScore) && HasEntered(row)) row.flags |= LedgerRow::kLate;
  ++(row.Is(LedgerRow::kLate) ? outcome.late : outcome.accepted);
  return row;
}

void Ledger::Index(const LedgerRow& row) {
  ++remembered_rows_;
  bool was_scored = false;
  if (const auto earlier = latest_.find(row.order.key); earlier != latest_.end()) {
    was_scored = (*earlier)->Is(LedgerRow::kHasScore);
    latest_.erase(earlier);
  }
  latest_.insert(&row);
  if (!row.Is(LedgerRow::kHasScore)) return;
  pages_.back().last = std::max(pages_.back().last, row.order);
  if (!was_scored && !HasEntered(row)) waiting_.push(row.order);
}

bool Ledger::WouldQueue(const LedgerRow& row) const {
  const auto known = latest_.find(row.order.key);
  return row.Is(LedgerRow::kHasScore) &&
         (known == latest_.end() || !(*known)->Is(LedgerRow::kHasScore));
}

void Ledger::RestorePage(std::vector<LedgerRow> page) {
  for (const LedgerRow& row : pages_.emplace_back(Page{.rows = std::move(page)}).rows) Index(row);
}

Micros Ledger::DueTime(const LedgerRow& row) const {
  return row.wait_start + (row.Is(LedgerRow::kHasLabel) ? waits_.hold : waits_.wait);
}

// A row that lacks its label holds back all later ones. Letting them pass would put the rows whose
// labels come fast, often the high scores, ahead of the others.
const LedgerRow* Ledger::Release(Micros now) {
  if (waiting_.empty()) return nullptr;
  const LedgerRow& row = NextInLine();
  if (DueTime(row) > now) return nullptr;
  waiting_.pop();
  position_.last_entered = row.order;
  return &row;
}

std::optional<Micros> Ledger::NextDue() const {
  if (waiting_.empty()) return std::nullopt;
  return DueTime(NextInLine());
}

void Ledger::VisitEnteredSince(Micros time, absl::FunctionRef<void(const LedgerRow&)> visit) const {
  for (const LedgerRow* row : latest_) {
    if (row->Is(LedgerRow::kHasScore) && row->order.time >= time && HasEntered(*row)) visit(*row);
  }
}

bool Ledger::ForgetOldestPage(Micros keep_from) {
  if (pages_.empty()) return false;
  const Page& page = pages_.front();
  const bool has_scores = page.last != RowOrder();
  if (has_scores && (page.last > position_.last_entered || page.last.time >= keep_from))
    return false;
  for (const LedgerRow& row : page.rows) {
    const auto latest = latest_.find(row.order.key);
    if (latest != latest_.end() && *latest == &row) latest_.erase(latest);
  }
  remembered_rows_ -= std::ssize(page.rows);
  pages_.pop_front();
  return true;
}

}  // namespace rankbound
