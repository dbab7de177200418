#ifndef RANKBOUND_CORE_SAMPLE_SCORE_COLUMN_H_
#define RANKBOUND_CORE_SAMPLE_SCORE_COLUMN_H_

#include <span>
#include <utility>
#include <vector>

namespace rankbound {

// A scorer's scores: its own, or those of a caller who keeps them for as long as they are needed.
class ScoreColumn {
 public:
  ScoreColumn() = default;
  ScoreColumn(std::vector<double> own) : own_(std::move(own)) {}  // NOLINT(*-explicit-*)
  explicit ScoreColumn(std::span<const double> lent) : lent_(lent) {}

  const double* data() const { return lent_.empty() ? own_.data() : lent_.data(); }
  size_t size() const { return lent_.size() + own_.size(); }
  const double* begin() const { return data(); }
  const double* end() const { return data() + size(); }
  double operator[](size_t row) const { return data()[row]; }

  // To change them. Lent ones are copied first.
  std::vector<double>& Own() {
    if (!lent_.empty()) own_.assign(lent_.begin(), lent_.end());
    lent_ = {};
    return own_;
  }

 private:
  std::vector<double> own_;
  std::span<const double> lent_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_SCORE_COLUMN_H_
