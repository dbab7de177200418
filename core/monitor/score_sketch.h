#ifndef RANKBOUND_CORE_MONITOR_SCORE_SKETCH_H_
#define RANKBOUND_CORE_MONITOR_SCORE_SKETCH_H_

#include <optional>
#include <span>
#include <vector>

namespace rankbound {

// The scores at the middles of sixteen equal shares of `sorted`, or all of them if there are fewer.
std::vector<double> SketchOfScores(std::span<const double> sorted);

// Estimates the AUC of several windows' rows taken together, from the sketches of each class.
class PooledAuc {
 public:
  // `sketch` stands for `rows` rows of one class.
  void Add(std::span<const double> sketch, double rows, bool positive);
  // Nothing if a class is missing.
  std::optional<double> Estimate() const;

 private:
  std::vector<double> scores_;
  std::vector<unsigned char> labels_;
  std::vector<double> weights_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_SCORE_SKETCH_H_
