#include "core/certify/assumptions.h"

#include <fmt/core.h>

namespace rankbound {
namespace {

std::vector<std::string> CommonAssumptions(bool by_subject) {
  return {by_subject ? "Subjects are independent and come from the population the bound is about. "
                       "The AUC weighs subjects equally, and a subject takes the class of one of "
                       "its rows, drawn at random."
                     : "Rows are independent, and each class's rows come from the population the "
                       "bound is about.",
          "The columns, their types, the options and the seed were not chosen by looking at "
          "results on these rows."};
}

}  // namespace

std::vector<std::string> HoldoutAssumptions(const CertificatePlan& plan, bool by_subject) {
  std::vector<std::string> sentences = CommonAssumptions(by_subject);
  if (plan.basis == Basis::kHoldoutFile) {
    sentences.emplace_back("The rows of the hold-out file are independent of the training rows.");
  } else if (plan.basis == Basis::kFixedModel) {
    sentences.emplace_back(
        "The caller states that the model was not trained, tuned or chosen on these rows.");
  }
  return sentences;
}

std::vector<std::string> TrainingRowAssumptions(const CertificatePlan& plan, bool by_subject) {
  std::vector<std::string> sentences = CommonAssumptions(by_subject);
  const std::string among =
      plan.choices > 1 ? fmt::format(", up to a choice among {} that delta pays for", plan.choices)
                       : "";
  sentences.push_back(fmt::format(
      plan.is_from_training()
          ? fmt::runtime("The features, the kernel and any prior depend only on a pilot slice that "
                         "this bound does not count{}.")
          : fmt::runtime("The caller states that the features, their scaling, the kernel and any "
                         "prior were fixed before these rows were seen{}."),
      among));
  if (plan.margin.norm_bound) {
    sentences.emplace_back(
        "The caller states that the norm bound and the margin were fixed before these rows were "
        "seen.");
  }
  return sentences;
}

}  // namespace rankbound
