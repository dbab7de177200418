#ifndef RANKBOUND_CORE_TRAIN_TRAIN_H_
#define RANKBOUND_CORE_TRAIN_TRAIN_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/certify/plan.h"
#include "core/train/run.h"

namespace rankbound {

struct Trained {
  Fitted fitted;
  std::vector<Trial> trials;  // The best of each kernel or tree depth; empty if nothing was tuned.
  // The caller's plan, completed with what training chose among. Pass it to Certify.
  CertificatePlan plan;
  size_t training_rows = 0;
  std::vector<std::string> warnings;
};

// Tunes and fits a ranker on the rows that `plan` does not hold out, and reads no cell of the
// others. The same arguments give the same model at any thread count.
absl::StatusOr<Trained> Train(const Examples& examples, const Settings& settings,
                              const CertificatePlan& plan, const TrainProgress& progress,
                              Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_TRAIN_H_
