#ifndef RANKBOUND_CORE_SAMPLE_SUBJECTS_H_
#define RANKBOUND_CORE_SAMPLE_SUBJECTS_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"

namespace rankbound {

// A subject's id from its name. It never changes, so results do not depend on the order of rows.
uint64_t SubjectId(std::string_view name);

// Rows grouped by the person, account or device that they come from. Immutable.
class Subjects {
 public:
  struct Subject {
    uint64_t id = 0;
    uint32_t positives = 0;
    uint32_t negatives = 0;

    bool has_both_classes() const { return positives > 0 && negatives > 0; }
    int64_t rows() const { return int64_t{positives} + negatives; }
  };

  // One id and one label for each row. Refuses unequal lengths and, unless told otherwise, a
  // missing class.
  static absl::StatusOr<Subjects> Group(std::span<const uint64_t> ids,
                                        std::span<const uint8_t> labels, Work& work,
                                        bool needs_both_classes = true);

  std::span<const Subject> all() const { return subjects_; }
  // Each row's place in all().
  std::span<const uint32_t> of_rows() const { return of_rows_; }

  // Subjects with a row of that class, and with rows of both.
  int64_t positive_count() const { return positive_count_; }
  int64_t negative_count() const { return negative_count_; }
  int64_t mixed_count() const { return positive_count_ + negative_count_ - std::ssize(subjects_); }

 private:
  Subjects() = default;

  std::vector<Subject> subjects_;
  std::vector<uint32_t> of_rows_;
  int64_t positive_count_ = 0;
  int64_t negative_count_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_SUBJECTS_H_
