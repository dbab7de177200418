#ifndef RANKBOUND_CORE_BOUND_PAIR_TERMS_H_
#define RANKBOUND_CORE_BOUND_PAIR_TERMS_H_

#include <Eigen/Core>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace rankbound {

// One number for each independent unit.
using UnitValues = Eigen::ArrayXd;

// What the pair bet needs to know of the pairs of rows between units. A_st adds up the outcomes of
// the pairs between s and t, and B_st is the same sum if every outcome were 1.
class UnitPairs {
 public:
  // The term of two different units is outcomes * A_st + pairs * B_st + constant.
  struct Form {
    double outcomes = 0;
    double pairs = 0;
    double constant = 0;
  };

  virtual ~UnitPairs() = default;

  virtual Eigen::Index unit_count() const = 0;
  // Whether an outcome compares two scorers, and so is mostly near 1/2.
  virtual bool is_difference() const = 0;
  // For each unit s, the sum over the other units t of v_t times their term.
  virtual UnitValues Pull(const Form& form, const UnitValues& v) const = 0;
};

// Pairs of rows between and within units whose masses are held fixed.
class FixedPairs : public UnitPairs {
 public:
  // How much each unit weighs. None of it may depend on the scores.
  struct Sizes {
    UnitValues positive;  // Its share of the positives.
    UnitValues negative;
    UnitValues reach;  // Its share of all pairs.
  };

  virtual Sizes sizes() const = 0;
  // The mass of all pairs.
  virtual double mass() const = 0;
  // The same form as in Pull, of the pairs within each unit and without its constant.
  virtual UnitValues Own(const Form& form) const = 0;

  // The form whose terms add up to the mean outcome or, when `mirrored`, to one minus that.
  Form MeanForm(bool mirrored) const {
    const double per_pair = 1 / mass();
    return {mirrored ? -per_pair : per_pair, mirrored ? per_pair : 0};
  }
};

// The outcomes of all pairs of a positive and a negative row, added up by unit.
//
// Unit s has the mass p_s in the positive class and q_s in the negative. A_st adds up the pairs
// between s and t in both directions, each as its outcome times its two masses, and B_st is the
// same sum if every outcome were 1: p_s q_t + p_t q_s. Immutable.
class PairTerms final : public FixedPairs {
 public:
  struct Rows {
    std::span<const uint8_t> labels;
    std::span<const double> masses;
    std::span<const uint32_t> units;  // From 0 to unit_count - 1.
    size_t unit_count = 0;
  };

  // A pair's outcome is that under the scores `a` or, if `b` is not empty, the mean of that and of
  // 1 less the outcome under `b`.
  PairTerms(const Rows& rows, std::span<const double> a, std::span<const double> b = {});

  Eigen::Index unit_count() const override { return positive_.size(); }
  const UnitValues& positive() const { return positive_; }
  const UnitValues& negative() const { return negative_; }
  bool is_difference() const override { return by_scorer_.size() > 1; }

  // One pass over the rows.
  UnitValues Pull(const Form& form, const UnitValues& v) const override;
  UnitValues Own(const Form& form) const override;
  Sizes sizes() const override;
  double mass() const override { return positive_.sum() * negative_.sum(); }

  // To first order, what each unit adds to the error of the mean outcome.
  UnitValues Influences() const;

  // What it keeps of a row under one scorer, and takes to sort it.
  static constexpr size_t kBytesPerRow = 32;
  static constexpr size_t kBytesPerUnit = 3 * sizeof(double);

 private:
  struct Entry {
    double mass;
    uint32_t unit;
    bool is_positive;
    bool ends_a_tie;
  };

  static std::vector<Entry> Sorted(const Rows& rows, std::span<const double> scores,
                                   bool is_turned);
  void AddOwnOutcomes(std::span<const Entry> entries);

  UnitValues positive_;
  UnitValues negative_;
  UnitValues own_outcomes_;
  std::vector<std::vector<Entry>> by_scorer_;  // From the score that loses up.
};

// The mean of several AUCs of the same units, each over its own pairs. Immutable.
class MeanOfPairs final : public FixedPairs {
 public:
  explicit MeanOfPairs(std::vector<PairTerms> parts) : parts_(std::move(parts)) {}

  const std::vector<PairTerms>& parts() const { return parts_; }

  Eigen::Index unit_count() const override { return parts_.front().unit_count(); }
  bool is_difference() const override { return false; }
  UnitValues Pull(const Form& form, const UnitValues& v) const override;
  UnitValues Own(const Form& form) const override;
  Sizes sizes() const override;
  double mass() const override { return 1; }

 private:
  Form FormOf(const PairTerms& part, const Form& form) const;

  std::vector<PairTerms> parts_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_PAIR_TERMS_H_
