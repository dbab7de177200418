#include "core/sample/subjects.h"

#include "absl/container/flat_hash_map.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "core/sample/row_checks.h"

namespace rankbound {

uint64_t SubjectId(std::string_view name) {
  uint64_t id = name.size();
  for (const char byte : name) id = Mix64(id + 0x9E3779B97F4A7C15) ^ static_cast<uint8_t>(byte);
  return id;
}

absl::StatusOr<Subjects> Subjects::Group(std::span<const uint64_t> ids,
                                         std::span<const uint8_t> labels, Work& work,
                                         bool needs_both_classes) {
  RB_RETURN_IF_ERROR(CheckOnePerLabel(ids.size(), labels.size(), "subjects"));
  // If each row is a subject of its own: the row's place, the subject, and its entry in
  // a map that is half empty.
  constexpr size_t kBytesPerRow =
      sizeof(uint32_t) + sizeof(Subject) + 2 * sizeof(std::pair<uint64_t, uint32_t>);
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(kBytesPerRow * ids.size(), "the subjects"));
  Subjects grouped;
  grouped.of_rows_.reserve(ids.size());
  absl::flat_hash_map<uint64_t, uint32_t> places;
  for (size_t row = 0; row < ids.size(); ++row) {
    if (row % (1 << 20) == 0) RB_RETURN_IF_ERROR(work.Check());
    const auto [place, is_new] = places.try_emplace(ids[row], places.size());
    if (is_new) grouped.subjects_.push_back({.id = ids[row]});
    Subject& subject = grouped.subjects_[place->second];
    if (labels[row]) {
      grouped.positive_count_ += subject.positives++ == 0;
    } else {
      grouped.negative_count_ += subject.negatives++ == 0;
    }
    grouped.of_rows_.push_back(place->second);
  }
  if (needs_both_classes)
    RB_RETURN_IF_ERROR(CheckBothClasses(grouped.positive_count_, grouped.negative_count_));
  return grouped;
}

}  // namespace rankbound
