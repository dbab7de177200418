#include "core/certify/row_fingerprint.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/base/distributions.h"
#include "core/base/random.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/certify/repeats.h"
#include "core/certify/row_hashes.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// Ten bits a row let one other row in a hundred pass. That is enough to tell a file, and too little
// to be sure about any one person.
constexpr size_t kFilterBitsPerRow = 10;
constexpr int kFilterProbes = 7;
constexpr size_t kMostFilterRows = 32'768;
constexpr double kFalseAlarm = 1e-5;
constexpr double kMostCopiesByChance = 0.1;
constexpr size_t kMostRememberedMisses = 10'000;

absl::StatusOr<std::vector<uint64_t>> UnlabelledRowHashes(const Examples& examples, size_t rows,
                                                          std::span<const std::string> names,
                                                          std::span<const std::string> skipped,
                                                          Work& work) {
  if (examples.sparse) return RowHashes(*examples.sparse, work);
  absl::flat_hash_set<std::string> wanted(names.begin(), names.end());
  for (const std::string& name : skipped) wanted.erase(name);
  std::vector<const Column*> columns;
  for (const Column& column : examples.columns) {
    if (wanted.contains(column.name)) columns.push_back(&column);
  }
  return RowHashes(columns, rows, Precision::kRough, work);
}

uint64_t HashWithLabel(uint64_t of_cells, bool is_positive) {
  return Mix64(of_cells + is_positive);
}

absl::StatusOr<std::vector<uint64_t>> LabelledRowHashes(const Examples& examples,
                                                        std::span<const std::string> names,
                                                        std::span<const std::string> skipped,
                                                        Work& work) {
  const size_t rows = examples.is_positive.size();
  RB_RETURN_IF_ERROR(work.Reserve(2 * sizeof(uint64_t) * rows, "recognising the training rows"));
  RB_ASSIGN_OR_RETURN(std::vector<uint64_t> hashes,
                      UnlabelledRowHashes(examples, rows, names, skipped, work));
  for (size_t row = 0; row < rows; ++row)
    hashes[row] = HashWithLabel(hashes[row], examples.is_positive[row] != 0);
  return hashes;
}

// That a subject repeats its own row does not make the row a common one.
std::vector<uint64_t> SortedOnceInEachSubject(const Examples& examples,
                                              std::span<const uint64_t> hashes,
                                              std::span<const uint32_t> rows) {
  std::vector<uint64_t> sorted;
  sorted.reserve(rows.size());
  absl::flat_hash_set<uint64_t> of_subjects;
  for (const uint32_t row : rows) {
    if (!examples.subject ||
        of_subjects.insert(hashes[row] ^ Mix64(examples.subject->codes[row])).second)
      sorted.push_back(hashes[row]);
  }
  SortKeys(sorted);
  return sorted;
}

bool IsSampled(uint64_t hash, double share) {
  return static_cast<double>(hash >> 11) * 0x1p-53 < share;
}

size_t FilterBit(uint64_t hash, int probe, const std::string& filter) {
  return Mix64(hash + probe + 1) % (8 * filter.size());
}

bool FilterHolds(const std::string& filter, uint64_t hash) {
  for (int probe = 0; probe < kFilterProbes; ++probe) {
    const size_t bit = FilterBit(hash, probe, filter);
    if ((filter[bit / 8] >> bit % 8 & 1) == 0) return false;
  }
  return true;
}

double FalseHitRate(const std::string& filter) {
  double bits = 0;
  for (const char byte : filter) bits += std::popcount(static_cast<uint8_t>(byte));
  return std::pow(bits / static_cast<double>(8 * filter.size()), kFilterProbes);
}

struct Lookups {
  double rows = 0;
  int64_t count = 0;
  int64_t hits = 0;
};

// Each different row is looked up once, or one false hit on a common row would count many times.
Lookups LookUpClass(const RowFingerprint& fingerprint, std::span<const uint64_t> hashes,
                    std::span<const uint8_t> is_positive, bool positive) {
  std::vector<uint64_t> of_class;
  for (size_t row = 0; row < hashes.size(); ++row) {
    if ((is_positive[row] != 0) == positive && IsSampled(hashes[row], fingerprint.sampled_share)) {
      of_class.push_back(hashes[row]);
    }
  }
  SortKeys(of_class);
  Lookups lookups{.rows = static_cast<double>(of_class.size())};
  ForEachRun(of_class, [&](uint64_t hash, size_t) {
    ++lookups.count;
    lookups.hits += FilterHolds(fingerprint.filter, hash);
  });
  return lookups;
}

// As when a rare class is oversampled before the file is split. However common a row is, the chance
// that a large sample holds it exactly once is about 1/e at most.
bool IsMostlyKnown(const Lookups& of_class, double false_hits) {
  const double innocent = std::min(1.0, false_hits + 1 / std::numbers::e);
  return 2 * of_class.hits > of_class.count &&
         BinomialTail(of_class.count, innocent, of_class.hits) <= kFalseAlarm;
}

RowOverlap OverlapOfHashes(const RowFingerprint& fingerprint, std::span<const uint64_t> hashes,
                           std::span<const uint8_t> is_positive) {
  RowOverlap overlap{.is_same_table =
                         std::reduce(hashes.begin(), hashes.end()) == fingerprint.table_hash};
  if (fingerprint.filter.empty()) return overlap;
  const Lookups positives = LookUpClass(fingerprint, hashes, is_positive, true);
  const Lookups negatives = LookUpClass(fingerprint, hashes, is_positive, false);
  const double rows = positives.rows + negatives.rows;
  const int64_t lookups = positives.count + negatives.count;
  const int64_t hits = positives.hits + negatives.hits;
  if (hits == 0) return overlap;
  const double by_chance = fingerprint.chance_share * rows / static_cast<double>(lookups);
  const double false_hits = FalseHitRate(fingerprint.filter);
  const auto rows_beyond = [&](double innocent) {
    return (static_cast<double>(hits) - innocent * static_cast<double>(lookups)) / (1 - innocent);
  };
  if (fingerprint.holds_copies && BinomialTail(lookups, false_hits, hits) <= kFalseAlarm)
    overlap.possible_copies = std::ceil(rows_beyond(false_hits) / fingerprint.sampled_share);
  // A fifth more, since the chance share is an estimate.
  if (BinomialTail(lookups, std::min(1.0, false_hits + 1.2 * by_chance), hits) > kFalseAlarm) {
    for (const Lookups& of_class : {positives, negatives}) {
      if (!IsMostlyKnown(of_class, false_hits)) continue;
      overlap.shared_rows +=
          std::round(static_cast<double>(of_class.hits) / fingerprint.sampled_share);
      overlap.is_mostly_shared = true;
    }
    return overlap;
  }
  const double shared = rows_beyond(false_hits + by_chance);
  overlap.shared_rows = std::round(shared / fingerprint.sampled_share);
  overlap.is_mostly_shared =
      2 * shared >= static_cast<double>(std::min(lookups, fingerprint.row_count)) ||
      IsMostlyKnown(positives, false_hits) || IsMostlyKnown(negatives, false_hits);
  return overlap;
}

absl::StatusOr<RowFingerprint> FingerprintOfTable(const Examples& table,
                                                  std::span<const std::string> columns,
                                                  bool may_have_copies, Work& work) {
  return FingerprintOf(table, columns, FirstRows(table.is_positive.size(), 0).rows, work,
                       may_have_copies);
}

std::vector<std::string> NamesOfColumns(const Examples& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const Column& column : table.columns) names.push_back(column.name);
  return names;
}

constexpr int kManyDecimals = 7;

// The decimals that a column was written with, by its first rows.
int DecimalsOf(const Column& column) {
  if (column.type != ColumnType::kNumber) return 0;
  int decimals = 0;
  for (size_t row = 0; row < std::min<size_t>(column.size(), 1000); ++row) {
    const auto needs_more = [&] {
      const double scaled = column.number(row) * std::pow(10, decimals);
      return std::abs(scaled - std::round(scaled)) > 1e-7 * std::abs(scaled);
    };
    while (decimals < kManyDecimals && needs_more()) ++decimals;
  }
  return decimals;
}

Column RoundedTo(int decimals, const Column& column) {
  if (column.type != ColumnType::kNumber) return column;
  Column rounded{.name = column.name};
  const double scale = std::pow(10, decimals);
  for (size_t row = 0; row < column.size(); ++row)
    rounded.numbers.push_back(std::nearbyint(column.number(row) * scale) / scale);
  return rounded;
}

}  // namespace

// Rows that have a twin are left out: they are the common ones, which fresh rows repeat too. By
// Good and Turing, a fresh row equals one of the others with a chance of about 2 (pairs of twins) /
// rows. But twins that may be copies are just the rows that a model knows by heart. They stay in,
// and however often they repeat, chance may explain only a few.
absl::StatusOr<RowFingerprint> FingerprintOf(const Examples& examples,
                                             std::span<const std::string> columns,
                                             std::span<const uint32_t> training, Work& work,
                                             bool may_have_copies) {
  std::vector<std::string> skipped;
  for (const Column& column : examples.columns) {
    if (OnlyNumbersTheRows(column)) skipped.push_back(column.name);
  }
  RB_ASSIGN_OR_RETURN(const std::vector<uint64_t> hashes,
                      LabelledRowHashes(examples, columns, skipped, work));
  const std::vector<uint64_t> seen = SortedOnceInEachSubject(examples, hashes, training);
  double singles = 0;
  double pairs = 0;
  double different = 0;
  ForEachRun(seen, [&](uint64_t, size_t count) {
    singles += count == 1;
    pairs += count == 2;
    ++different;
  });
  const double rows = static_cast<double>(seen.size());
  const double held = may_have_copies ? different : singles;
  const double twins = may_have_copies ? (rows - singles) / 2 : pairs;
  RowFingerprint fingerprint{
      .table_hash = std::reduce(hashes.begin(), hashes.end()),
      .sampled_share = kMostFilterRows / std::max<double>(held, kMostFilterRows),
      .chance_share = std::min(may_have_copies ? kMostCopiesByChance : 1.0,
                               (2 * twins + 4 * std::sqrt(twins) + 2) / (rows + 1)),
      .skipped_columns = std::move(skipped),
      .holds_copies = may_have_copies};
  std::string& filter = fingerprint.filter;
  filter.resize(std::min(static_cast<size_t>(held), kMostFilterRows) * kFilterBitsPerRow / 8 + 8);
  ForEachRun(seen, [&](uint64_t hash, size_t count) {
    if ((count > 1 && !may_have_copies) || !IsSampled(hash, fingerprint.sampled_share)) return;
    ++fingerprint.row_count;
    for (int probe = 0; probe < kFilterProbes; ++probe) {
      const size_t bit = FilterBit(hash, probe, filter);
      filter[bit / 8] = static_cast<char>(filter[bit / 8] | 1 << bit % 8);
    }
  });
  return fingerprint;
}

absl::StatusOr<std::vector<bool>> RowsHeldBy(const RowFingerprint& fingerprint,
                                             const Examples& examples,
                                             std::span<const std::string> columns, Work& work) {
  RB_ASSIGN_OR_RETURN(const std::vector<uint64_t> hashes,
                      LabelledRowHashes(examples, columns, fingerprint.skipped_columns, work));
  std::vector<bool> is_held(hashes.size());
  for (size_t row = 0; row < hashes.size() && !fingerprint.filter.empty(); ++row) {
    is_held[row] = IsSampled(hashes[row], fingerprint.sampled_share) &&
                   FilterHolds(fingerprint.filter, hashes[row]);
  }
  return is_held;
}

absl::StatusOr<RowOverlap> OverlapWith(const RowFingerprint& fingerprint, const Examples& examples,
                                       std::span<const std::string> columns, Work& work) {
  RB_ASSIGN_OR_RETURN(const std::vector<uint64_t> hashes,
                      LabelledRowHashes(examples, columns, fingerprint.skipped_columns, work));
  return OverlapOfHashes(fingerprint, hashes, examples.is_positive);
}

absl::Status TrainingRowWatch::Add(const Examples& batch, size_t rows, Work& work) {
  // These settle the question, and a stream without end must not fill the memory.
  constexpr size_t kMostHits = 1'000'000;
  if (fingerprint_.filter.empty() || hits_.size() >= kMostHits) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(sizeof(uint64_t) * rows, "recognising the training rows"));
  RB_ASSIGN_OR_RETURN(
      const std::vector<uint64_t> hashes,
      UnlabelledRowHashes(batch, rows, columns_, fingerprint_.skipped_columns, work));
  has_labels_ = !batch.is_positive.empty();
  const size_t hits_before = hits_.size();
  for (size_t row = 0; row < rows; ++row) {
    for (const bool positive : {false, true}) {
      if (has_labels_ && positive != (batch.is_positive[row] != 0)) continue;
      const uint64_t hash = HashWithLabel(hashes[row], positive);
      table_hash_ += hash;
      if (!IsSampled(hash, fingerprint_.sampled_share)) continue;
      ++lookups_;
      if (FilterHolds(fingerprint_.filter, hash)) {
        hits_.insert(hash);
      } else if (has_labels_ && first_misses_.size() < kMostRememberedMisses) {
        first_misses_.insert(hash);
      }
    }
  }
  return work.Reserve(2 * sizeof(uint64_t) * (hits_.size() - hits_before),
                      "recognising the training rows");
}

bool TrainingRowWatch::HasSeenTrainingRows() const {
  if (lookups_ > 0 && table_hash_ == fingerprint_.table_hash) return true;
  if (hits_.size() < 2) return false;
  // Where each row stands many times, the different rows tell more than all rows do.
  const Lookups different{.count = std::ssize(hits_) + std::ssize(first_misses_),
                          .hits = std::ssize(hits_)};
  if (has_labels_ && first_misses_.size() < kMostRememberedMisses &&
      IsMostlyKnown(different, FalseHitRate(fingerprint_.filter)))
    return true;
  // The chance share is about rows of one label. In coarse columns a common negative row may equal
  // a single positive one, but a sample holds a row just once with a chance of about 1/e at most.
  // Scores of possible copies cannot be bounded in two ways, so none of them is put down to chance.
  const double share = fingerprint_.holds_copies ? 0 : fingerprint_.chance_share;
  const double by_chance = has_labels_ ? 1.2 * share : std::min(25 * share, 0.4 + share) / 2;
  return BinomialTail(lookups_, std::min(1.0, FalseHitRate(fingerprint_.filter) + by_chance),
                      static_cast<int64_t>(hits_.size())) <= kFalseAlarm;
}

Examples SubjectsAsRows(const Column& subject, std::span<const uint32_t> rows) {
  Column names{.name = kSubjectNameColumn, .type = ColumnType::kText, .values = subject.values};
  std::vector<bool> seen(subject.values.size());
  for (const uint32_t row : rows) {
    if (!seen[subject.codes[row]]) names.codes.push_back(subject.codes[row]);
    seen[subject.codes[row]] = true;
  }
  Examples examples{.is_positive = std::vector<uint8_t>(names.size())};
  examples.columns.push_back(std::move(names));
  return examples;
}

absl::StatusOr<RowOverlap> OverlapOfTables(const Examples& training, const Examples& other,
                                           bool may_have_copies, Work& work) {
  const std::vector<std::string> columns = NamesOfColumns(training);
  RB_ASSIGN_OR_RETURN(const RowFingerprint fingerprint,
                      FingerprintOfTable(training, columns, may_have_copies, work));
  return OverlapWith(fingerprint, other, columns, work);
}

absl::StatusOr<RowOverlap> OverlapOnceRoundedAlike(const Examples& training, const Examples& other,
                                                   bool may_have_copies, Work& work) {
  absl::flat_hash_map<std::string, int> decimals;
  for (const Column& column : training.columns) decimals[column.name] = DecimalsOf(column);
  bool differ = false;
  for (const Column& column : other.columns) {
    const int own = DecimalsOf(column);
    int& fewest = decimals.try_emplace(column.name, own).first->second;
    differ |= fewest != own;
    fewest = std::min(fewest, own);
  }
  if (!differ) return RowOverlap{};
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(sizeof(double) * decimals.size() *
                                      (training.is_positive.size() + other.is_positive.size()),
                                  "recognising the training rows"));
  const auto rounded = [&](const Examples& examples) {
    Examples copy{.is_positive = examples.is_positive, .subject = examples.subject};
    for (const Column& column : examples.columns)
      copy.columns.push_back(RoundedTo(decimals[column.name], column));
    return copy;
  };
  const std::vector<std::string> columns = NamesOfColumns(training);
  RB_ASSIGN_OR_RETURN(const RowFingerprint fingerprint,
                      FingerprintOfTable(rounded(training), columns, may_have_copies, work));
  RB_ASSIGN_OR_RETURN(
      const std::vector<uint64_t> hashes,
      LabelledRowHashes(rounded(other), columns, fingerprint.skipped_columns, work));
  RB_ASSIGN_OR_RETURN(const EqualRows in_training, EqualRows::Of(training, work));
  RB_ASSIGN_OR_RETURN(const EqualRows in_other, EqualRows::Of(other, work));
  const absl::flat_hash_set<uint64_t> known(in_training.hashes().begin(),
                                            in_training.hashes().end());
  std::vector<uint64_t> of_unequal;
  std::vector<uint8_t> labels;
  for (size_t row = 0; row < hashes.size(); ++row) {
    if (known.contains(in_other.hashes()[row])) continue;
    of_unequal.push_back(hashes[row]);
    labels.push_back(other.is_positive[row]);
  }
  return OverlapOfHashes(fingerprint, of_unequal, labels);
}

}  // namespace rankbound
