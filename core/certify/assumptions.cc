#include "core/certify/assumptions.h"

#include <fmt/format.h>

namespace rankbound {

void AssumeForHoldout(const CertificatePlan& plan, bool by_subject, Guarantee& guarantee) {
  guarantee.Assume(
      {by_subject ? assumption::kSubjects : assumption::kRows, assumption::kOptionsFixed});
  guarantee.Assume({plan.basis == Basis::kHoldoutFile  ? assumption::kHoldoutFileIndependent
                    : plan.basis == Basis::kFixedModel ? assumption::kStatedModelFixed
                    : by_subject && plan.version != kFirstCertificateVersion
                        ? assumption::kNeutralNames
                        : assumption::kNeutralOrder});
}

void AssumeForTrainingRows(const CertificatePlan& plan, bool by_subject, Guarantee& guarantee) {
  if (!by_subject) {
    guarantee.Assume({assumption::kRows});
  } else if (plan.version == kFirstCertificateVersion) {
    guarantee.Assume({assumption::kSubjects, assumption::kSubjectTakesDrawnClass});
  } else {
    guarantee.Assume({assumption::kSubjects, assumption::kOneRowASubject});
  }
  guarantee.Assume({assumption::kOptionsFixed});
  const Assumption kernel =
      plan.is_from_training() ? assumption::kKernelFromPilot : assumption::kStatedKernelFixed;
  std::string sentence(kernel.sentence);
  if (plan.choices > 1) sentence += fmt::format(" Here the choice is among {}.", plan.choices);
  guarantee.Assume({{kernel.id, sentence}});
  if (plan.is_from_training()) guarantee.Assume({assumption::kNeutralOrder});
  if (plan.margin.norm_bound) guarantee.Assume({assumption::kStatedNormFixed});
}

std::vector<std::string> HoldoutAssumptions(const CertificatePlan& plan, bool by_subject) {
  Guarantee guarantee;
  AssumeForHoldout(plan, by_subject, guarantee);
  return guarantee.assumptions;
}

std::vector<std::string> TrainingRowAssumptions(const CertificatePlan& plan, bool by_subject) {
  Guarantee guarantee;
  AssumeForTrainingRows(plan, by_subject, guarantee);
  return guarantee.assumptions;
}

}  // namespace rankbound
