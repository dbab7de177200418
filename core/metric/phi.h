#ifndef RANKBOUND_CORE_METRIC_PHI_H_
#define RANKBOUND_CORE_METRIC_PHI_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace rankbound {

// A score-generating function: what a positive earns at relative rank u, from 0 (lowest) to 1.
// It never decreases.
class Phi {
 public:
  enum class Kind { kMww, kPolynomial, kRankingTheBest, kTable };

  struct Knot {
    double rank = 0;
    double value = 0;
  };

  // Mann-Whitney-Wilcoxon: phi(u) = u.
  Phi() = default;

  // One of
  //   mww                       u
  //   polynomial:Q  (poly:Q)    u^Q, for Q > 0
  //   best:U0                   u from U0 up and 0 below it, for U0 in [0, 1)
  //   table:U=V,U=V,...         straight lines between the points, level outside them
  //   table:V,V,...             the same, with the points spread evenly from 0 to 1
  static absl::StatusOr<Phi> Parse(std::string_view spec);

  // The canonical text, which Parse reads back exactly.
  std::string spec() const;
  Kind kind() const { return kind_; }
  // Q or U0.
  double parameter() const { return parameter_; }
  // A table's points, by rank, the first at 0 and the last at 1.
  std::span<const Knot> knots() const { return knots_; }

  // Each takes a `u` outside [0, 1] as the nearer end.
  double Value(double u) const;
  // The derivative, leaving out the jump of kRankingTheBest.
  double Slope(double u) const;
  // The mean of phi between two ranks, `low` <= `high`.
  double Mean(double low, double high) const;

 private:
  static absl::StatusOr<Phi> ParseTable(std::string_view points);
  size_t KnotBelow(double u) const;

  Kind kind_ = Kind::kMww;
  double parameter_ = 1;
  std::vector<Knot> knots_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_METRIC_PHI_H_
