#include "core/figure/net_benefit.h"

#include <algorithm>
#include <array>

#include "core/base/status.h"
#include "core/figure/row_mean.h"

namespace rankbound {
namespace {

constexpr char kNetBenefit[] = "a net benefit";

// What treating a row gains, in units of 1 / (1 - risk): from -risk to 1 - risk.
double GainOfTreating(const Scorer& scorer, size_t row, double risk) {
  return scorer.design().labels[row] - risk;
}

bool IsTreated(const Scorer& scorer, size_t row, double risk) {
  return scorer.estimate().scores()[row] >= risk;
}

std::string AtRisk(std::string_view name, double risk) {
  return fmt::format("{} at a risk of {:g}%", name, 100 * risk);
}

}  // namespace

absl::StatusOr<Figure> MeasureNetBenefit(Scorer& scorer, const FigureTerms& terms) {
  RB_RETURN_IF_ERROR(CheckProbabilities(scorer.estimate().scores(), kNetBenefit));
  const double risk = terms.risk;
  RB_ASSIGN_OR_RETURN(
      const Figure mean, MeanOfRows(scorer, terms.prevalence, [&](size_t row) {
        return risk + (IsTreated(scorer, row, risk) ? GainOfTreating(scorer, row, risk) : 0);
      }));
  return Rescaled(mean, "", AtRisk("net benefit", risk), 1 / (1 - risk), -risk / (1 - risk));
}

absl::StatusOr<Figure> MeasureNetBenefitOverAll(Scorer& scorer, const FigureTerms& terms) {
  RB_RETURN_IF_ERROR(CheckProbabilities(scorer.estimate().scores(), kNetBenefit));
  const double risk = terms.risk;
  RB_ASSIGN_OR_RETURN(
      const Figure mean, MeanOfRows(scorer, terms.prevalence, [&](size_t row) {
        return 1 - risk - (IsTreated(scorer, row, risk) ? 0 : GainOfTreating(scorer, row, risk));
      }));
  return Rescaled(mean, "", AtRisk("lead over treating all", risk), 1 / (1 - risk), -1);
}

absl::StatusOr<Figure> PairedNetBenefit(Scorer& a, Scorer& b, const FigureTerms& terms, Delta) {
  RB_RETURN_IF_ERROR(CheckProbabilities(a.estimate().scores(), kNetBenefit));
  RB_RETURN_IF_ERROR(CheckProbabilities(b.estimate().scores(), kNetBenefit));
  const double risk = terms.risk;
  const double largest = std::max(risk, 1 - risk);
  RB_ASSIGN_OR_RETURN(const Figure lead, MeanLeadOfRows(a, terms.prevalence, [&](size_t row) {
                        const int who_treats =
                            static_cast<int>(IsTreated(a, row, risk)) - IsTreated(b, row, risk);
                        return who_treats * GainOfTreating(a, row, risk) / largest;
                      }));
  return Rescaled(lead, "", "", largest / (1 - risk), 0);
}

std::vector<DecisionPoint> DecisionCurve(std::span<const double> probabilities,
                                         const RowDesign& design, std::optional<double> prevalence,
                                         std::span<const double> asked) {
  // Risks far above those that were asked for are of no use, and would leave few points near them.
  const double highest = asked.empty() ? 1 : std::ranges::max(asked);
  const double steps = highest <= 0.005 ? 10'000 : highest <= 0.05 ? 1000 : 100;
  std::vector<double> risks(asked.begin(), asked.end());
  for (int step = 1; step < 100; ++step) risks.push_back(step / steps);
  std::ranges::sort(risks);
  risks.erase(std::unique(risks.begin(), risks.end()), risks.end());

  // By how many of the risks a row reaches, and then by how many it reaches at least.
  std::vector<std::array<double, 2>> masses(risks.size() + 1);
  const RowDesign weighted = AtPrevalence(design, prevalence);
  for (size_t row = 0; row < probabilities.size(); ++row) {
    const auto reached = std::ranges::upper_bound(risks, probabilities[row]) - risks.begin();
    masses[reached][design.labels[row] != 0] += MassOfRow(weighted, row);
  }
  for (size_t reached = risks.size(); reached > 0; --reached) {
    for (const int label : {0, 1}) masses[reached - 1][label] += masses[reached][label];
  }

  std::vector<DecisionPoint> curve;
  for (size_t place = 0; place < risks.size(); ++place) {
    const auto benefit = [&, risk = risks[place]](const std::array<double, 2>& treated) {
      return (treated[1] - treated[0] * risk / (1 - risk)) / (masses[0][0] + masses[0][1]);
    };
    curve.push_back({risks[place], benefit(masses[place + 1]), benefit(masses[0])});
  }
  return curve;
}

}  // namespace rankbound
