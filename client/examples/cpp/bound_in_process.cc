// Bounds the AUC of a table with the mathematics alone: no server, no gRPC.

#include <iostream>

#include "core/base/status.h"
#include "core/interval/guaranteed.h"
#include "core/metric/auc.h"
#include "core/table/labels.h"
#include "core/table/reader.h"

namespace rankbound {

absl::Status PrintBound(std::string_view csv) {
  Work work;
  RB_ASSIGN_OR_RETURN(const Table table, ReadTable(csv, {}, {}, work));
  RB_ASSIGN_OR_RETURN(const Labels labels, ReadLabels(table.columns[0], {}, work));
  RB_ASSIGN_OR_RETURN(const ScoreSample sample,
                      ScoreSample::FromLabels(table.columns[1].numbers, labels.is_positive, work));
  RB_ASSIGN_OR_RETURN(const Delta delta, Delta::FromValue(0.05));
  const Bound bound = GuaranteedInterval(sample, delta, Sides::kLower);
  std::cout << "AUC " << Auc(sample) << ", at least " << bound.interval.lower << '\n';
  return absl::OkStatus();
}

}  // namespace rankbound

int main() { return !rankbound::PrintBound("label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n").ok(); }
