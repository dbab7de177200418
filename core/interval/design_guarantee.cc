#include "core/interval/design_guarantee.h"

#include <fmt/format.h>

#include "core/base/rounding.h"
#include "core/sample/censoring.h"

namespace rankbound {
namespace {

void AssumeCaps(const RowDesign& design, Guarantee& guarantee) {
  const Weighting& weighting = design.weighting;
  if (weighting.weights == Weighting::Weights::kCapped) {
    guarantee.Assume(
        {{assumption::kWeightCapId,
          fmt::format("No positive row could have weighed more than {} and no "
                      "negative row more than {}, as was stated.",
                      Brief(weighting.class_scale[1]), Brief(weighting.class_scale[0]))}});
  }
  if (design.holds_times_fixed) {
    guarantee.Assume({assumption::kTimesFixed});
  } else if (design.holds_sizes_fixed()) {
    guarantee.Assume({assumption::kClassRowsFixed});
  }
  if (design.subjects != nullptr && weighting.most_subject_rows) {
    const std::string of_positives =
        weighting.most_positive_mass() < 1
            ? fmt::format(", nor more than {} that are positive",
                          WithCommas(weighting.most_positive_subject_rows))
            : "";
    guarantee.Assume({{assumption::kSubjectSizeCapId,
                       fmt::format("No subject could have had more than {} rows{}, as was stated.",
                                   WithCommas(*weighting.most_subject_rows), of_positives)}});
  }
}

}  // namespace

Guarantee DesignGuarantee(std::string_view method, GuaranteeKind kind, const RowDesign& design,
                          Delta delta, Sides sides, std::initializer_list<Assumption> more) {
  Guarantee guarantee{.method = std::string(method),
                      .confidence = delta.confidence(),
                      .sides = sides,
                      .kind = kind};
  if (design.subjects != nullptr) {
    guarantee.Assume({assumption::kSubjects, design.weighting.subjects_weigh_equally
                                                 ? assumption::kSubjectsShareOne
                                                 : assumption::kRowsWeighEqually});
  } else {
    guarantee.Assume({assumption::kRows});
  }
  if (design.weighting.weights == Weighting::Weights::kByClass) {
    guarantee.Assume({assumption::kWeightsByClass});
  } else if (design.has_sampling_weights()) {
    guarantee.Assume({assumption::kSamplingWeights});
  }
  if (design.subjects_have_weights && design.subjects != nullptr &&
      design.weighting.subjects_weigh_equally) {
    guarantee.Assume({assumption::kWholeSubjects});
  }
  if (design.has_censoring_weights) guarantee.Assume({assumption::kIndependentCensoring});
  if ((design.has_censoring_weights || !design.times.empty()) && !design.holds_times_fixed)
    guarantee.Assume({assumption::kOutcomesAsSampled});
  if (kind != GuaranteeKind::kApproximate) AssumeCaps(design, guarantee);
  guarantee.Assume(more);
  return guarantee;
}

}  // namespace rankbound
