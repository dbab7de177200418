#include "core/certify/split.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/status.h"
#include "core/certify/streams.h"

namespace rankbound {
namespace {

// The independent units of a sample: its subjects or, without them, its rows.
class Units {
 public:
  Units(const Examples& examples, uint64_t seed) : examples_(examples) {
    if (!examples.subject) {
      drawn_row_.resize(examples.is_positive.size());
      std::iota(drawn_row_.begin(), drawn_row_.end(), 0);
      return;
    }
    // Reservoir sampling, in the order of the rows.
    Random random = StreamFor(seed, SeedUse::kSubjectRows);
    std::vector<uint32_t> seen(examples.subject->values.size());
    drawn_row_.assign(seen.size(), kNoRow);
    for (uint32_t row = 0; row < examples.is_positive.size(); ++row) {
      if (random.Below(++seen[Of(row)]) == 0) drawn_row_[Of(row)] = row;
    }
  }

  size_t count() const { return drawn_row_.size(); }
  uint32_t Of(uint32_t row) const {
    return examples_.subject ? examples_.subject->codes[row] : row;
  }
  bool IsDrawn(uint32_t row) const { return drawn_row_[Of(row)] == row; }
  bool HasClassOfItsUnit(uint32_t row) const {
    return examples_.is_positive[row] == examples_.is_positive[drawn_row_[Of(row)]];
  }

  // The positive units, then the negative ones. Refuses fewer than `least` of either.
  absl::StatusOr<std::array<std::vector<uint32_t>, 2>> ByClass(size_t least) const {
    std::array<std::vector<uint32_t>, 2> classes;
    for (uint32_t unit = 0; unit < count(); ++unit) {
      if (drawn_row_[unit] == kNoRow) continue;
      classes[examples_.is_positive[drawn_row_[unit]] == 0].push_back(unit);
    }
    if (classes[0].size() >= least && classes[1].size() >= least) return classes;
    return InvalidArgument(
        "there are {} positive and {} negative {}, and this needs at least {} of each; check the "
        "label column and --positive, or add rows",
        classes[0].size(), classes[1].size(), examples_.subject ? "subjects" : "rows", least);
  }

 private:
  static constexpr uint32_t kNoRow = UINT32_MAX;

  const Examples& examples_;
  std::vector<uint32_t> drawn_row_;
};

size_t ShareOf(size_t count, double share, size_t to_leave) {
  if (share == 0) return 0;
  return std::clamp<size_t>(std::llround(share * count), 1, count - to_leave);
}

}  // namespace

absl::StatusOr<Split> SplitRows(const Examples& examples, const SplitOptions& options, Work& work) {
  RB_RETURN_IF_ERROR(work.Reserve(24 * examples.is_positive.size(), "the split of the rows"));
  enum class Part : uint8_t { kCounted, kPilot, kHoldout };
  const Units units(examples, options.seed);
  const size_t for_training = 1 + (options.pilot_share > 0);
  RB_ASSIGN_OR_RETURN(auto classes, units.ByClass(for_training + (options.holdout_share > 0)));
  std::vector<Part> parts(units.count(), Part::kCounted);
  Random random = StreamFor(options.seed, SeedUse::kSplit);
  for (std::vector<uint32_t>& members : classes) {
    random.Shuffle(std::span(members));
    const size_t held = ShareOf(members.size(), options.holdout_share, for_training);
    const size_t pilot = ShareOf(members.size() - held, options.pilot_share, 1);
    for (size_t place = 0; place < held + pilot; ++place) {
      parts[members[place]] = place < held ? Part::kHoldout : Part::kPilot;
    }
  }
  const auto in = [&](uint32_t row, Part part) { return parts[units.Of(row)] == part; };
  const std::span<const uint8_t> labels = examples.is_positive;
  return Split{
      .holdout = RowsWhere(
          labels,
          [&](uint32_t row) { return in(row, Part::kHoldout) && units.HasClassOfItsUnit(row); }),
      .training = RowsWhere(labels, [&](uint32_t row) { return !in(row, Part::kHoldout); }),
      .pilot = RowsWhere(labels, [&](uint32_t row) { return in(row, Part::kPilot); }),
      .counted = RowsWhere(
          labels, [&](uint32_t row) { return in(row, Part::kCounted) && units.IsDrawn(row); }),
  };
}

absl::StatusOr<RowSet> HoldOutEveryRow(const Examples& examples, uint64_t seed, Work& work) {
  RB_RETURN_IF_ERROR(work.Reserve(12 * examples.is_positive.size(), "the held-out rows"));
  const Units units(examples, seed);
  RB_RETURN_IF_ERROR(units.ByClass(1).status());
  return RowsWhere(examples.is_positive,
                   [&](uint32_t row) { return units.HasClassOfItsUnit(row); });
}

}  // namespace rankbound
