#include "core/monitor/limits.h"

#include <algorithm>
#include <cmath>

namespace rankbound {
namespace {

// The most that one row can lose of each bet's money.
constexpr LimitSums::Logs kLimitStakes = {0.75, 0.5, 0.25, 0.1, 0.02};

// A row's part and its whole, if it has that label.
std::array<double, 2> PartAndWhole(FigureLimit::Figure figure, const CountedRow& row, bool positive,
                                   const StreamTerms& terms) {
  using enum FigureLimit::Figure;
  if (figure == kObservedOverExpected) return {1.0 * positive, std::clamp(row.score, 0.0, 1.0)};
  const bool flagged = row.score >= terms.threshold.value_or(0);
  if (figure == kSpecificity) return {1.0 * (!positive && !flagged), 1.0 * !positive};
  return {1.0 * (positive && flagged), 1.0 * (figure == kSensitivity ? positive : flagged)};
}

double CapFor(FigureLimit::Figure figure, const StreamTerms& terms) {
  if (!terms.caps) return 1;
  if (figure == FigureLimit::Figure::kSensitivity) return (*terms.caps)[1];
  return figure == FigureLimit::Figure::kSpecificity ? (*terms.caps)[0]
                                                     : std::ranges::max(*terms.caps);
}

// The products of 1 + stake * gain, which need a logarithm only now and then.
class StakeProducts {
 public:
  void Multiply(double gain) {
    if (gain == 0) return;
    for (size_t bet = 0; bet < logs_.size(); ++bet) products_[bet] *= 1 + kLimitStakes[bet] * gain;
    if (++count_ % 16 == 0) Logs();
  }

  const LimitSums::Logs& Logs() {
    for (size_t bet = 0; bet < logs_.size(); ++bet)
      logs_[bet] += std::log(std::exchange(products_[bet], 1));
    return logs_;
  }

 private:
  LimitSums::Logs logs_ = {};
  LimitSums::Logs products_ = {1, 1, 1, 1, 1};
  int64_t count_ = 0;
};

}  // namespace

LimitSums SumsAgainst(const FigureLimit& limit, std::span<const CountedRow> rows,
                      const StreamTerms& terms) {
  const bool is_share = limit.figure != FigureLimit::Figure::kObservedOverExpected;
  const double largest_loss = limit.is_ceiling ? limit.value : is_share ? 1 - limit.value : 1;
  // Near 0 or 1 the rare gain would be so large that even the smallest stake is too bold.
  constexpr double kSmallestUnit = 0.2;
  const double per_unit = (limit.is_ceiling ? 1 : -1) / std::max(largest_loss, kSmallestUnit);
  const double cap = CapFor(limit.figure, terms);
  const auto gain_of = [&](const CountedRow& row, bool positive) {
    const auto [part, whole] = PartAndWhole(limit.figure, row, positive, terms);
    return per_unit * (part - limit.value * whole);
  };
  LimitSums sums;
  StakeProducts as_it_is;
  StakeProducts at_least;
  for (const CountedRow& row : rows) {
    const double gain = std::min(1.0, row.weight / cap) * gain_of(row, row.is_positive());
    // The weight may come with the label, so a row that waits could weigh as much as any.
    at_least.Multiply(row.has_label() ? gain
                                      : std::min({0.0, gain_of(row, false), gain_of(row, true)}));
    if (!row.has_label() && !terms.unlabelled_as_negative) continue;
    as_it_is.Multiply(gain);
    const auto [part, whole] = PartAndWhole(limit.figure, row, row.is_positive(), terms);
    sums.part += row.weight * part;
    sums.whole += row.weight * whole;
  }
  sums.as_it_is = as_it_is.Logs();
  sums.at_least = at_least.Logs();
  return sums;
}

void LimitWatch::Judge(const Alarm::Window& window, const LimitSums& sums, bool is_uncertain,
                       double money, double budget) {
  alarm_.Judge(window, FallEvidence::OfLogs(money, is_uncertain ? sums.at_least : sums.as_it_is),
               budget);
}

void LimitWatch::AddToRecent(const LimitSums& sums) {
  constexpr double kRecentRows = 200;
  if (sums.whole == 0 && sums.part == 0) return;
  recent_.push_back({sums.part, sums.whole});
  part_ += sums.part;
  whole_ += sums.whole;
  for (; whole_ - recent_.front()[1] >= kRecentRows; recent_.pop_front()) {
    part_ -= recent_.front()[0];
    whole_ -= recent_.front()[1];
  }
  if (const std::optional<double> value = recent())
    awaits_recovery_ &= limit_.is_ceiling ? *value > limit_.value : *value < limit_.value;
}

void LimitWatch::Restart() {
  awaits_recovery_ |= alarm_.fired.has_value();
  alarm_.Restart();
}

std::optional<double> LimitWatch::recent() const {
  return whole_ > 0 ? std::optional(std::max(0.0, part_) / whole_) : std::nullopt;
}

}  // namespace rankbound
