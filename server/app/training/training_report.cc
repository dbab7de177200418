#include "server/app/training/training_report.h"

#include "core/interval/roc_band.h"
#include "server/report/run_report.h"

namespace rankbound::server {

std::string TrainingReport(const v1::Run& run, const Certified& certified) {
  constexpr int kBandSteps = 200;
  RocBand band;
  if (const auto& sample = certified.independent_holdout) {
    const Delta delta = Delta::FromConfidence(certified.certificate.confidence()).value();
    band = GuaranteedBand(*sample, RocOf(*sample), delta, kBandSteps);
  }
  return ReportOf(run, certified.roc, std::move(band));
}

}  // namespace rankbound::server
