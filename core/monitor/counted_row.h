#ifndef RANKBOUND_CORE_MONITOR_COUNTED_ROW_H_
#define RANKBOUND_CORE_MONITOR_COUNTED_ROW_H_

#include <array>
#include <optional>

#include "core/monitor/monitor_row.h"

namespace rankbound {

// A row of a window that counts: any row without a subject, and one of each subject's.
struct CountedRow {
  bool has_label() const { return label != MonitorRow::Label::kNone; }
  bool is_positive() const { return label == MonitorRow::Label::kPositive; }

  double score = 0;
  float weight = 1;
  uint32_t segment = 0;
  uint32_t version = 0;
  MonitorRow::Label label = MonitorRow::Label::kNone;
  // By a draw in proportion to its weight. The rows that are kept are a plain sample of each class.
  bool is_kept = true;
};

// What is the same for all of a monitor's rows.
struct StreamTerms {
  bool unlabelled_as_negative = false;
  std::optional<double> threshold;
  // With weights: the most that a row can weigh which is not positive, and one which is.
  std::optional<std::array<double, 2>> caps;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_COUNTED_ROW_H_
