#include "core/certify/copies.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/certify/row_hashes.h"
#include "core/certify/twins.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// The rows that repeat. Repeats within one subject are no copies, and are passed over.
class Repeats {
 public:
  struct OfClass {
    double rows = 0;
    std::vector<uint32_t> different_rows;
    std::vector<Twins*> groups;  // Those in which it is the commoner class.
  };

  Repeats(const Examples& examples, std::span<const uint64_t> hashes) {
    std::vector<uint64_t> sorted(hashes.begin(), hashes.end());
    SortKeys(sorted);
    ForEachRun(sorted, [&](uint64_t hash, size_t count) {
      if (count > 1) twins_[hash];
    });
    absl::flat_hash_set<std::tuple<uint64_t, uint32_t, bool>> seen_in_subject;
    for (uint32_t row = 0; row < hashes.size() && !twins_.empty(); ++row) {
      const bool label = examples.is_positive[row] != 0;
      Twins* const group = Find(hashes[row]);
      if (group != nullptr && examples.subject &&
          !seen_in_subject.emplace(hashes[row], examples.subject->codes[row], label).second) {
        continue;
      }
      ++by_class[label].rows;
      if (group == nullptr || group->size() == 0) different_rows.push_back(row);
      if (group != nullptr && group->of_class[label]++ > 0) continue;
      by_class[label].different_rows.push_back(row);
      if (group != nullptr) group->first_of_class[label] = row;
    }
    for (auto& [hash, group] : twins_) {
      if (group.size() > 1) by_class[group.commoner_class()].groups.push_back(&group);
    }
  }

  Twins* Find(uint64_t hash) {
    const auto found = twins_.find(hash);
    return found == twins_.end() ? nullptr : &found->second;
  }
  double rows() const { return by_class[0].rows + by_class[1].rows; }

  std::vector<uint32_t> different_rows;
  std::array<OfClass, 2> by_class;

 private:
  absl::flat_hash_map<uint64_t, Twins> twins_;
};

// s copies among a class's n rows move the AUC by at most about s / n, and a bound gives away more
// than 1 / (4 sqrt(n)). Copying makes many groups, where a common default row makes one.
bool AreEnoughToMatter(std::span<Twins* const> groups, const Repeats::OfClass& own) {
  double copies = 0;
  for (const Twins* group : groups) copies += group->of_class[group->commoner_class()] - 1;
  return copies >= std::max(3.0, std::sqrt(own.rows) / 4) &&
         groups.size() >= std::clamp<size_t>(own.different_rows.size() / 2, 2, 10);
}

// A row with mu expected twins has c or more with a chance of at most mu^c / c!.
std::vector<Twins*> FarAboveChance(std::span<Twins* const> groups, double rows) {
  std::vector<Twins*> found;
  for (Twins* group : groups) {
    double log_chance = 0;
    for (uint32_t twin = 1; twin < group->size(); ++twin)
      log_chance += std::log(group->expected / twin);
    if (log_chance < std::log(0.05 / std::sqrt(rows))) found.push_back(group);
  }
  return found;
}

// Drops the groups that are far larger than the typical one, which copying does not make.
void DropDefaultRows(std::vector<Twins*>& groups) {
  if (groups.empty()) return;
  const auto middle = groups.begin() + std::ssize(groups) / 2;
  std::nth_element(groups.begin(), middle, groups.end(),
                   [](const Twins* a, const Twins* b) { return a->size() < b->size(); });
  const double typical = (*middle)->size();
  std::erase_if(groups, [&](const Twins* group) { return group->size() > 10 * typical; });
}

// Copies share their label. Rows that agree by chance, as where several columns follow from one,
// often do not.
bool LabelsDifferAsByChance(const std::array<std::vector<Twins*>, 2>& groups,
                            double positive_share) {
  double differing = 0;
  double if_unrelated = 0;
  for (const std::vector<Twins*>& of_class : groups) {
    for (const Twins* group : of_class) {
      differing += 1.0 * group->of_class[0] * group->of_class[1] / (group->size() - 1);
      if_unrelated += group->size() * positive_share * (1 - positive_share);
    }
  }
  return differing >= std::max(1.0, if_unrelated / 10);
}

// The rule of docs/certificates.md, by class. Every group's `expected` is set.
std::array<std::vector<Twins*>, 2> UnexplainedGroups(const Repeats& repeats, bool is_coarse) {
  std::array<std::vector<Twins*>, 2> groups;
  std::array<bool, 2> mostly_repeats{};
  for (const int label : {0, 1}) {
    groups[label] = FarAboveChance(repeats.by_class[label].groups, repeats.rows());
    mostly_repeats[label] =
        2 * groups[label].size() > repeats.by_class[label].different_rows.size();
  }
  for (const int label : {0, 1}) {
    const bool looks_oversampled = mostly_repeats[label] && !mostly_repeats[!label] &&
                                   repeats.by_class[label].different_rows.size() <
                                       repeats.by_class[!label].different_rows.size();
    if (looks_oversampled) {
      groups[label] = repeats.by_class[label].groups;
      continue;
    }
    // Columns that depend on each other make more twins than expected, so only rare rows count.
    std::erase_if(groups[label],
                  [&](const Twins* group) { return is_coarse || group->expected >= 0.05; });
  }
  if (LabelsDifferAsByChance(groups, repeats.by_class[1].rows / repeats.rows())) return {};
  for (const int label : {0, 1}) {
    DropDefaultRows(groups[label]);
    if (!AreEnoughToMatter(groups[label], repeats.by_class[label])) groups[label].clear();
  }
  return groups;
}

// Sparse rows have too many columns to judge one by one. Two parts of a hash stand in for them, so
// that no repeat is put down to coarse columns.
absl::StatusOr<std::vector<Column>> StandInColumns(const SparseRows& rows, Work& work) {
  RB_ASSIGN_OR_RETURN(const std::vector<uint64_t> hashes, RowHashes(rows, work));
  std::vector<Column> columns = {{.name = "low"}, {.name = "high"}};
  for (const uint64_t hash : hashes) {
    columns[0].numbers.push_back(static_cast<uint32_t>(hash) + 0.5);
    columns[1].numbers.push_back(static_cast<uint32_t>(hash >> 32) + 0.5);
  }
  return columns;
}

}  // namespace

absl::StatusOr<std::vector<CopiedRow>> UnexplainedCopies(const Examples& examples, Work& work) {
  const size_t rows = examples.is_positive.size();
  constexpr size_t kBytesPerRow = 3 * sizeof(uint64_t) + 2 * sizeof(uint32_t) + sizeof(Twins);
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(kBytesPerRow * rows, "looking for copies"));
  std::vector<Column> stand_ins;
  if (examples.sparse) {
    RB_ASSIGN_OR_RETURN(stand_ins, StandInColumns(*examples.sparse, work));
  }
  std::vector<const Column*> compared;
  for (const Column& column : examples.sparse ? stand_ins : examples.columns) {
    if (!OnlyNumbersTheRows(column)) compared.push_back(&column);
  }
  RB_ASSIGN_OR_RETURN(const std::vector<uint64_t> hashes,
                      RowHashes(compared, rows, Precision::kExact, work));
  Repeats repeats(examples, hashes);
  std::vector<CopiedRow> copies;
  const auto& [negatives, positives] = repeats.by_class;
  if (!AreEnoughToMatter(negatives.groups, negatives) &&
      !AreEnoughToMatter(positives.groups, positives)) {
    return copies;
  }

  std::vector<Twins*> all_groups;
  for (const Repeats::OfClass& own : repeats.by_class) {
    RB_RETURN_IF_ERROR(
        ExpectTwins(compared, {}, own.different_rows, own.rows, own.groups, work).status());
    all_groups.insert(all_groups.end(), own.groups.begin(), own.groups.end());
  }
  RB_ASSIGN_OR_RETURN(
      const double possible_rows,
      ExpectTwins(compared, hashes, repeats.different_rows, repeats.rows(), all_groups, work));
  absl::flat_hash_set<const Twins*> unexplained;
  for (const std::vector<Twins*>& groups :
       UnexplainedGroups(repeats, possible_rows <= 2 * repeats.rows())) {
    unexplained.insert(groups.begin(), groups.end());
  }

  for (uint32_t row = 0; row < rows; ++row) {
    const Twins* const group = repeats.Find(hashes[row]);
    if (!unexplained.contains(group)) continue;
    const uint32_t original = group->first_of_class[examples.is_positive[row] != 0];
    const bool is_own = examples.subject
                            ? examples.subject->codes[original] == examples.subject->codes[row]
                            : original == row;
    if (!is_own) copies.push_back({row, original});
  }
  return copies;
}

}  // namespace rankbound
