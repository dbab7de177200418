#include "core/certify/neighbours.h"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "core/base/parallel.h"
#include "core/base/status.h"

namespace rankbound {
namespace {

constexpr size_t kMostMeasuredColumns = 64;
constexpr size_t kMostPoolCells = 1 << 20;
constexpr size_t kMostPoolRows = 1 << 15;
constexpr size_t kMostProbes = 128;
constexpr int kMostRings = 10;
constexpr size_t kCloseNeighbours = 64;
constexpr size_t kFewestOfAClass = 32;

double CellOf(const Column& column, uint32_t row) {
  return column.type == ColumnType::kText ? column.codes[row] : column.number(row);
}

// Halves the rows by one column after another, which keeps near rows together.
void NarrowToARegion(const Examples& examples, std::span<const Column* const> columns,
                     std::vector<uint32_t>& rows) {
  const size_t most = std::min(kMostPoolRows, kMostPoolCells / columns.size());
  for (size_t turn = 0; rows.size() > most; ++turn) {
    const auto key_of = [&](uint32_t row) {
      const double cell = CellOf(*columns[turn % columns.size()], row);
      const double next = CellOf(*columns[(turn + 1) % columns.size()], row);
      return std::tuple(std::isnan(cell) ? 0 : cell, std::isnan(next) ? 0 : next, row);
    };
    const auto middle = rows.begin() + std::ssize(rows) / 2;
    std::nth_element(rows.begin(), middle, rows.end(),
                     [&](uint32_t a, uint32_t b) { return key_of(a) < key_of(b); });
    const auto rarer_class_in = [&](auto begin, auto end) {
      const auto positives =
          std::count_if(begin, end, [&](uint32_t row) { return examples.is_positive[row] != 0; });
      return std::min(positives, end - begin - positives);
    };
    if (rarer_class_in(rows.begin(), middle) >= rarer_class_in(middle, rows.end())) {
      rows.erase(middle, rows.end());
    } else {
      rows.erase(rows.begin(), middle);
    }
  }
  std::sort(rows.begin(), rows.end());
}

// Some rows as points. Numbers are in standard deviations, and a missing one is at the mean.
class Pool {
 public:
  Pool(const Examples& examples, std::span<const Column* const> columns, std::vector<uint32_t> rows)
      : examples_(examples), rows_(std::move(rows)) {
    numbers_.resize(std::ssize(rows_), 0);
    for (const Column* column : columns) {
      Eigen::ArrayXd cells(std::ssize(rows_));
      for (size_t place = 0; place < rows_.size(); ++place)
        cells[static_cast<Eigen::Index>(place)] = CellOf(*column, rows_[place]);
      if (column->type == ColumnType::kText) {
        categories_.push_back(std::move(cells));
        continue;
      }
      const auto is_known = cells.isFinite().eval();
      const double mean = is_known.select(cells, 0).sum() / static_cast<double>(is_known.count());
      cells = is_known.select(cells - mean, 0);
      const double spread = std::sqrt(cells.square().mean());
      if (!(spread > 0 && std::isfinite(spread))) continue;
      numbers_.conservativeResize(Eigen::NoChange, numbers_.cols() + 1);
      numbers_.rightCols(1) = cells / spread;
    }
  }

  size_t size() const { return rows_.size(); }
  bool IsPositive(size_t place) const { return examples_.is_positive[rows_[place]] != 0; }

  struct Neighbour {
    double distance;
    uint32_t place;

    auto operator<=>(const Neighbour&) const = default;
  };

  // From the nearest on. There may be fewer than `count`.
  std::vector<Neighbour> Nearest(uint32_t place, size_t count) const {
    Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(numbers_.rows());
    for (const auto column : numbers_.colwise()) squares += (column - column[place]).square();
    for (const Eigen::ArrayXd& codes : categories_)
      squares += 2 * (codes != codes[place]).cast<double>();
    std::vector<Neighbour> near;
    const auto& subject = examples_.subject;
    for (uint32_t other = 0; other < rows_.size(); ++other) {
      const bool is_own = subject && subject->codes[rows_[other]] == subject->codes[rows_[place]];
      if (squares[other] > 0 && !is_own) near.push_back({squares[other], other});
    }
    const auto end = near.begin() + static_cast<ptrdiff_t>(std::min(count, near.size()));
    if (end != near.end()) std::nth_element(near.begin(), end, near.end());
    std::sort(near.begin(), end);
    near.erase(end, near.end());
    for (Neighbour& neighbour : near) neighbour.distance = std::sqrt(neighbour.distance);
    return near;
  }

  // The angle that is allowed is so small that by chance one row in a hundred would pass.
  bool IsInLine(uint32_t place, std::span<const Neighbour> near) const {
    if (numbers_.cols() < 2) return false;
    std::vector<Eigen::VectorXd> offsets;
    for (const Neighbour& neighbour : near) {
      if (IsPositive(neighbour.place) == IsPositive(place))
        offsets.emplace_back(numbers_.row(neighbour.place) - numbers_.row(place));
    }
    // Otherwise the column that varies most among these rows would put them all in line.
    Eigen::ArrayXd spread = Eigen::ArrayXd::Constant(numbers_.cols(), 1e-200);
    for (const Eigen::VectorXd& offset : offsets) spread += offset.array().square();
    for (Eigen::VectorXd& offset : offsets) offset.array() /= spread.sqrt();

    constexpr double kWidestAngle = 0.02;
    const double chance_per_pair = 0.02 / std::pow(offsets.size(), 2);
    for (size_t first = 0; first < offsets.size(); ++first) {
      const Eigen::VectorXd& a = offsets[first];
      const auto moved = static_cast<double>((a.array().abs() > a.norm() / 20).count());
      if (moved < 2) continue;
      const double angle = std::min(kWidestAngle, std::pow(chance_per_pair, 1 / (moved - 1)));
      for (const Eigen::VectorXd& b : std::span(offsets).subspan(first + 1)) {
        const double ratio = b.norm() / a.norm();
        const double cosine = std::abs(a.dot(b)) / (ratio * a.squaredNorm());
        if (cosine > 1 - angle * angle / 2 && !IsSimpleFraction(std::min(ratio, 1 / ratio), angle))
          return true;
      }
    }
    return false;
  }

 private:
  // Steps between whole numbers are often in line, and so is any row with two that are almost
  // equal.
  static bool IsSimpleFraction(double ratio, double angle) {
    for (int denominator = 1; denominator <= 12; ++denominator) {
      const double tolerance = denominator <= 3 ? 2 * angle : 1e-4;
      if (std::abs(std::remainder(ratio * denominator, 1)) < tolerance) return true;
    }
    return false;
  }

  const Examples& examples_;
  std::vector<uint32_t> rows_;
  Eigen::ArrayXXd numbers_;
  std::vector<Eigen::ArrayXd> categories_;
};

// Of one row. It has no rows if too few others are near.
Neighbourhoods LookAround(const Pool& pool, uint32_t place, int rings) {
  const std::vector<Pool::Neighbour> near =
      pool.Nearest(place, std::max(kCloseNeighbours, size_t{1} << rings));
  if (near.size() < size_t{1} << rings) return {};
  const auto close = std::span(near).first(std::min(near.size(), kCloseNeighbours));
  const auto differs = [&](const Pool::Neighbour& neighbour) {
    return pool.IsPositive(neighbour.place) != pool.IsPositive(place);
  };
  Neighbourhoods own{.rows = 1,
                     .in_line = 1.0 * pool.IsInLine(place, close),
                     .nearest_differs = 1.0 * differs(near[0])};
  for (size_t rank = 1; rank < close.size() && !differs(close[rank - 1]); ++rank) {
    if (close[rank].distance >= 3 * close[rank - 1].distance) own.before_a_gap = 1;
  }
  // Among evenly spread rows, ln(d_(k+1) / d_k) has a mean of 1 / k over the dimension.
  for (size_t rank = 1; std::ssize(own.rings) < rings; rank *= 2) {
    double expected = 0;
    for (size_t k = rank; k < 2 * rank; ++k) expected += 1.0 / static_cast<double>(k);
    const auto ring = std::span(near).subspan(rank, rank);
    own.rings.push_back({1.0 * std::count_if(ring.begin(), ring.end(), differs) / rank,
                         std::log(ring.back().distance / near[rank - 1].distance) / expected});
  }
  return own;
}

Neighbourhoods OfClass(const Pool& pool, bool positive) {
  std::vector<uint32_t> members;
  for (uint32_t place = 0; place < pool.size(); ++place) {
    if (pool.IsPositive(place) == positive) members.push_back(place);
  }
  if (members.size() < kFewestOfAClass) return {};
  const int rings = std::min<int>(kMostRings, static_cast<int>(std::bit_width(members.size())) - 2);
  std::vector<Neighbourhoods> probes(std::min(members.size(), kMostProbes));
  ParallelFor(probes.size(), [&](size_t probe) {
    probes[probe] = LookAround(pool, members[probe * members.size() / probes.size()], rings);
  });
  std::erase_if(probes, [](const Neighbourhoods& probe) { return probe.rows == 0; });
  if (probes.size() < kFewestOfAClass) return {};
  Neighbourhoods mean{.rows = static_cast<double>(probes.size()),
                      .rings = std::vector<Neighbourhoods::Ring>(rings)};
  for (const Neighbourhoods& probe : probes) {
    mean.in_line += probe.in_line / mean.rows;
    mean.before_a_gap += probe.before_a_gap / mean.rows;
    mean.nearest_differs += probe.nearest_differs / mean.rows;
    for (int ring = 0; ring < rings; ++ring) {
      mean.rings[ring].differ += probe.rings[ring].differ / mean.rows;
      mean.rings[ring].growth += probe.rings[ring].growth / mean.rows;
    }
  }
  return mean;
}

}  // namespace

absl::StatusOr<std::array<Neighbourhoods, 2>> NeighbourhoodsOf(
    const Examples& examples, std::span<const Column* const> columns,
    std::vector<uint32_t> different_rows, Work& work) {
  std::vector<const Column*> measured;
  const size_t count = std::min(columns.size(), kMostMeasuredColumns);
  for (size_t step = 0; step < count; ++step)
    measured.push_back(columns[step * columns.size() / count]);
  if (measured.empty()) return std::array<Neighbourhoods, 2>{};
  NarrowToARegion(examples, measured, different_rows);
  RB_RETURN_IF_ERROR(work.Check());
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(sizeof(double) * different_rows.size() * (count + 4 * ThreadCount()),
                  "looking for rows that were made from others"));
  const Pool pool(examples, measured, std::move(different_rows));
  return std::array{OfClass(pool, false), OfClass(pool, true)};
}

}  // namespace rankbound
