#ifndef RANKBOUND_CORE_TABLE_LABELS_H_
#define RANKBOUND_CORE_TABLE_LABELS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/table/table.h"

namespace rankbound {

struct LabelOptions {
  // The value of the positive class. Empty: 0/1, -1/1, true/false or yes/no are expected.
  std::string positive;
  // A batch of a stream may lack the positive class. In a whole file that is a misspelling.
  bool positive_may_be_absent = false;
  // For verifying a certificate, whose labels must be read as they were: even -9 is a class.
  bool takes_codes_as_classes = false;
};

struct Labels {
  std::vector<uint8_t> is_positive;  // 0 or 1, one a row.
  int64_t positive_count = 0;
  int64_t negative_count = 0;
  std::string positive;  // As the file spells it.
  std::string note;      // A sentence if several values were set against the positive one.
};

// One spelling for all the ways to write a label.
std::string CanonicalLabel(std::string_view text);

// The label that `text` is: the one that is spelled the same, or else the only one that matches it.
std::optional<size_t> PlaceOfLabel(std::string_view text, std::span<const std::string> labels);

// Reads a column of either type that has no missing cells: ask the reader for it as a required
// ReadAs::kLabel. Values match whatever their case, spacing, quotes and final full stop, and
// 1, 1.0, +1, true and yes are one value. Labels of a single class pass; whoever needs both refuses
// them.
absl::StatusOr<Labels> ReadLabels(const Column& column, const LabelOptions& options, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_LABELS_H_
