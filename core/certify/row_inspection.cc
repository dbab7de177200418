#include "core/certify/row_inspection.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/base/status.h"
#include "core/certify/copies.h"
#include "core/certify/neighbours.h"
#include "core/certify/repeats.h"
#include "core/certify/row_hashes.h"
#include "core/sample/copied_scores.h"
#include "core/sample/sort.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// How the rows of one class repeat. A subject's repeats of its own rows do not count.
struct ClassRepeats {
  double single_share() const { return singles / std::max<double>(1, different_rows.size()); }

  double rows = 0;
  std::vector<uint32_t> different_rows;
  double singles = 0;
  double equal_pairs = 0;
};

std::array<ClassRepeats, 2> RepeatsByClass(const Examples& examples,
                                           std::span<const uint64_t> hashes) {
  std::vector<std::tuple<bool, uint64_t, uint32_t, uint32_t>> sorted;
  sorted.reserve(hashes.size());
  for (uint32_t row = 0; row < hashes.size(); ++row) {
    sorted.emplace_back(examples.is_positive[row] != 0, hashes[row],
                        examples.subject ? examples.subject->codes[row] : row, row);
  }
  std::sort(sorted.begin(), sorted.end());
  std::array<ClassRepeats, 2> classes;
  for (size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    const auto& [label, hash, unit, row] = sorted[begin];
    double owners = 1;
    for (++end; end < sorted.size() && get<0>(sorted[end]) == label && get<1>(sorted[end]) == hash;
         ++end) {
      owners += get<2>(sorted[end]) != get<2>(sorted[end - 1]);
    }
    ClassRepeats& own = classes[label];
    own.rows += owners;
    own.different_rows.push_back(row);
    own.singles += owners == 1;
    own.equal_pairs += owners * (owners - 1) / 2;
  }
  return classes;
}

std::vector<uint32_t> DifferentRowsOfBoth(const std::array<ClassRepeats, 2>& classes) {
  std::vector<uint32_t> different = classes[0].different_rows;
  different.insert(different.end(), classes[1].different_rows.begin(),
                   classes[1].different_rows.end());
  return different;
}

// The equal pairs of a class over those that its columns would make if they were independent.
double ExcessOfPairs(const Examples& examples, const EqualRows& equal, bool positive,
                     const ClassRepeats& own) {
  const RowSet rows = RowsWhere(examples.is_positive, [&](uint32_t row) {
    return (examples.is_positive[row] != 0) == positive;
  });
  double expected = examples.sparse ? 0 : own.rows * own.rows / 2;
  for (const Column* column : equal.compared_columns()) {
    if (expected < 1) break;
    const CellHashes hash_of(*column, Precision::kExact);
    std::vector<uint64_t> cells;
    cells.reserve(rows.size());
    for (const uint32_t row : rows.rows) cells.push_back(hash_of(row));
    SortKeys(cells);
    double chance = 0;
    ForEachRun(cells,
               [&](uint64_t, size_t count) { chance += std::pow(1.0 * count / cells.size(), 2); });
    expected *= chance;
  }
  return std::max(1.0, own.equal_pairs / std::max(1.0, expected));
}

// Oversampling leaves the rarer class with few rows that occur only once. By nature, the rarer
// class has more of them than the other.
bool RepeatsFarMore(const Examples& examples, const EqualRows& equal,
                    const std::array<ClassRepeats, 2>& classes, bool positive) {
  const ClassRepeats& own = classes[positive];
  const ClassRepeats& other = classes[!positive];
  const auto kinds = static_cast<double>(own.different_rows.size());
  return kinds >= 5 && kinds <= 0.75 * own.rows && kinds < other.different_rows.size() &&
         own.single_share() < 0.8 * other.single_share() &&
         ExcessOfPairs(examples, equal, positive, own) >=
             2 * ExcessOfPairs(examples, equal, !positive, other);
}

Obstacle MadeUpRows(bool positive, const char* how) {
  return ObstacleBecause(
      fmt::format("many {} rows {}", positive ? "positive" : "negative", how),
      "use the table as it was before any rows were added, name with `subject` the column that "
      "says which rows belong together, or use `independent_rows=true` if each is a separate "
      "observation");
}

// How much faster the distances grow in some inner ring than in the last of these.
double Clumping(std::span<const Neighbourhoods::Ring> rings) {
  double fastest = 0;
  for (const Neighbourhoods::Ring& ring : rings) fastest = std::max(fastest, ring.growth);
  return rings.empty() ? 1 : fastest / std::max(rings.back().growth, 1e-9);
}

// Near copies form tight clumps of one label, among rows that have either. In one or two columns,
// so does a class that lies along a curve.
bool AreNearCopies(const Neighbourhoods& own, const Neighbourhoods& other, bool is_flat) {
  constexpr double kMixed = 0.25;
  constexpr size_t kCloseRings = 6;
  if (own.rings.empty()) return false;
  const auto close = std::span(own.rings).first(std::min(kCloseRings, own.rings.size()));
  const double around = close.back().differ;
  const bool are_small_clumps =
      around >= kMixed &&
      ((Clumping(close) >= (is_flat ? 4 : 1.6) && own.nearest_differs <= around / 6) ||
       (own.before_a_gap >= 0.55 && own.nearest_differs <= around / 2));
  // Natural data has large clumps too, but seldom in one class only.
  const bool are_large_clumps = own.rings.back().differ >= kMixed && own.nearest_differs <= 0.02 &&
                                Clumping(own.rings) >= 8 && !other.rings.empty() &&
                                Clumping(other.rings) <= 1.5;
  return are_small_clumps || are_large_clumps;
}

// A measurement such as an income repeats exactly, with one label, where one person's rows share
// it.
std::optional<Obstacle> HiddenSubjects(const Examples& examples, std::vector<uint32_t> rows) {
  constexpr size_t kMostCells = 2'000'000;
  constexpr size_t kMostRows = 30'000;
  if (examples.subject) return std::nullopt;
  // One subject's rows tend to stand together.
  std::sort(rows.begin(), rows.end());
  rows.resize(std::min(rows.size(), kMostRows));
  for (size_t place = 0; place < examples.columns.size() && place * rows.size() < kMostCells;
       ++place) {
    const Column& column = examples.columns[place];
    if (column.type != ColumnType::kNumber || column.is_date) continue;
    std::vector<double> cells;
    std::vector<uint8_t> labels;
    for (const uint32_t row : rows) {
      const double cell = column.number(row);
      if (std::isnan(cell) || cell == std::floor(cell)) continue;
      cells.push_back(cell);
      labels.push_back(examples.is_positive[row]);
    }
    if (2 * cells.size() < rows.size() || !CopiesAmongScores({&cells, 1}, labels)) continue;
    return ObstacleBecause(
        fmt::format("rows that have the very same {} nearly always have the same label, as one "
                    "person's rows do",
                    Quoted(column.name)),
        "name with `subject` the column that says which rows belong together, or use "
        "`independent_rows=true` if each is a separate observation");
  }
  return std::nullopt;
}

std::optional<Obstacle> JudgeNeighbourhoods(const std::array<Neighbourhoods, 2>& classes,
                                            bool is_flat) {
  for (const bool positive : {true, false}) {
    const Neighbourhoods& own = classes[positive];
    if (own.in_line >= 0.2 && own.in_line >= 4 * classes[!positive].in_line)
      return MadeUpRows(positive, "lie on a line between two others, as SMOTE makes them");
  }
  for (const bool positive : {true, false}) {
    const Neighbourhoods& own = classes[positive];
    if (AreNearCopies(own, classes[!positive], is_flat)) {
      return MadeUpRows(positive,
                        "are nearly the same as another, as noisy copies or one person's rows are");
    }
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<RowFindings> InspectRows(const Examples& examples, bool repeats_are_genuine,
                                        Work& work) {
  RowFindings findings;
  if (examples.columns.empty() && !examples.sparse) return findings;
  if (!repeats_are_genuine) {
    RB_ASSIGN_OR_RETURN(const std::vector<CopiedRow> copies, UnexplainedCopies(examples, work));
    findings.repeated_rows = std::ssize(copies);
  }
  RB_ASSIGN_OR_RETURN(const EqualRows equal, EqualRows::Of(examples, work));
  const std::array<ClassRepeats, 2> classes = RepeatsByClass(examples, equal.hashes());
  for (const bool positive : {true, false}) {
    if (repeats_are_genuine || !RepeatsFarMore(examples, equal, classes, positive)) continue;
    const ClassRepeats& own = classes[positive];
    if (own.single_share() < 0.5 && classes[!positive].single_share() >= 0.5) {
      findings.obstacle =
          MadeUpRows(positive, "are exact copies of others, as oversampling makes them");
      return findings;
    }
    findings.repeated_rows = std::max(
        findings.repeated_rows, static_cast<int64_t>(own.rows) - std::ssize(own.different_rows));
  }
  std::vector<uint32_t> different = DifferentRowsOfBoth(classes);
  RB_ASSIGN_OR_RETURN(const auto neighbourhoods,
                      NeighbourhoodsOf(examples, equal.compared_columns(), different, work));
  findings.obstacle = JudgeNeighbourhoods(neighbourhoods, equal.compared_columns().size() <= 2);
  if (!findings.obstacle) findings.obstacle = HiddenSubjects(examples, std::move(different));
  return findings;
}

absl::StatusOr<bool> HaveNearCopies(const Examples& examples, Work& work) {
  RB_ASSIGN_OR_RETURN(const EqualRows equal, EqualRows::Of(examples, work));
  RB_ASSIGN_OR_RETURN(
      const auto classes,
      NeighbourhoodsOf(examples, equal.compared_columns(),
                       DifferentRowsOfBoth(RepeatsByClass(examples, equal.hashes())), work));
  const bool is_flat = equal.compared_columns().size() <= 2;
  return AreNearCopies(classes[0], classes[1], is_flat) ||
         AreNearCopies(classes[1], classes[0], is_flat);
}

}  // namespace rankbound
