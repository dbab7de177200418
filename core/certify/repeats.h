#ifndef RANKBOUND_CORE_CERTIFY_REPEATS_H_
#define RANKBOUND_CORE_CERTIFY_REPEATS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

// Tells which rows are equal in all columns but those that only number the rows. The examples must
// outlive it. Stored certificates replay it, so the rule never changes.
class EqualRows {
 public:
  static absl::StatusOr<EqualRows> Of(const Examples& examples, Work& work);

  // Equal rows have the same.
  std::span<const uint64_t> hashes() const { return hashes_; }
  std::span<const Column* const> compared_columns() const { return compared_; }

  // Those of `rows` that are independent of `seen` and of each other if equal rows are copies: the
  // first of each kind that `seen` lacks. A subject may repeat its own rows.
  RowSet UnseenOnce(const RowSet& rows, std::span<const uint64_t> seen) const;
  std::vector<uint64_t> HashesOf(const RowSet& rows) const;

 private:
  explicit EqualRows(const Examples& examples) : examples_(&examples) {}

  const Examples* examples_;
  std::vector<const Column*> compared_;
  std::vector<uint64_t> hashes_;
  Work::Lease lease_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_REPEATS_H_
