#include "core/certify/assumptions.h"

#include <fmt/format.h>

namespace rankbound {

namespace {

constexpr Assumption kLatestPeriod = {
    "latest-period",
    "The population is that of the held-out period, whose rows are independent of the training "
    "rows. The bound says nothing about any later time."};
constexpr Assumption kNewestSubjects = {
    "newest-subjects",
    "The population is that of the subjects that first appear in the held-out period. The model "
    "has seen the other subjects' rows, from that period too. The bound says nothing about any "
    "later time."};

}  // namespace

void AssumeForHoldout(const CertificatePlan& plan, bool by_subject, Guarantee& guarantee) {
  guarantee.Assume(
      {by_subject ? assumption::kSubjects : assumption::kRows, assumption::kOptionsFixed});
  if (plan.basis == Basis::kHoldoutFile) {
    guarantee.Assume({assumption::kHoldoutFileIndependent});
  } else if (plan.basis == Basis::kFixedModel) {
    guarantee.Assume({assumption::kStatedModelFixed});
  } else if (!plan.seed_is_drawn) {
    guarantee.Assume({by_subject && plan.version != kFirstCertificateVersion
                          ? assumption::kNeutralNames
                          : assumption::kNeutralOrder});
  }
}

void AssumeForLatestRows(bool by_subject, Guarantee& guarantee) {
  guarantee.Assume({by_subject ? assumption::kSubjects : assumption::kRows,
                    assumption::kOptionsFixed, by_subject ? kNewestSubjects : kLatestPeriod});
}

void AssumeForTrainingRows(const CertificatePlan& plan, bool by_subject, Guarantee& guarantee) {
  if (!by_subject) {
    guarantee.Assume({assumption::kRows});
  } else if (plan.version == kFirstCertificateVersion) {
    guarantee.Assume({assumption::kSubjects, assumption::kSubjectTakesDrawnClass});
  } else {
    guarantee.Assume({assumption::kSubjects, plan.seed_is_drawn ? assumption::kSubjectsShareOne
                                                                : assumption::kOneRowASubject});
  }
  guarantee.Assume({assumption::kOptionsFixed});
  const Assumption kernel =
      plan.is_from_training() ? assumption::kKernelFromPilot : assumption::kStatedKernelFixed;
  std::string sentence(kernel.sentence);
  if (plan.choices > 1) sentence += fmt::format(" Here the choice is among {}.", plan.choices);
  guarantee.Assume({{kernel.id, sentence}});
  if (plan.is_from_training() && !plan.seed_is_drawn) guarantee.Assume({assumption::kNeutralOrder});
  if (plan.margin.norm_bound) guarantee.Assume({assumption::kStatedNormFixed});
}

}  // namespace rankbound
