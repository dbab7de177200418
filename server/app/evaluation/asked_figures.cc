#include "server/app/evaluation/asked_figures.h"

#include "core/base/status.h"
#include "core/table/text.h"
#include "server/app/common/gates.h"
#include "server/app/evaluation/curve_figures.h"
#include "server/app/evaluation/cutoff_figures.h"
#include "server/report/cutoff_report.h"

namespace rankbound::server {
namespace {

using Needs = FigureKind::Needs;

v1::EvaluateRequest SettingsIn(const v1::CompareRequest& request) {
  v1::EvaluateRequest settings;
  *settings.mutable_threshold() = request.threshold();
  *settings.mutable_fpr_range() = request.fpr_range();
  if (request.has_at_fpr()) settings.add_at_fpr(request.at_fpr());
  if (request.has_at_specificity()) settings.add_at_specificity(request.at_specificity());
  if (!request.phi().empty()) settings.add_phi(request.phi());
  if (request.has_net_benefit()) settings.add_net_benefit(request.net_benefit());
  if (request.has_prevalence()) settings.set_prevalence(request.prevalence());
  return settings;
}

const char* OptionFor(Needs needs) {
  return needs == Needs::kThreshold  ? "`threshold`"
         : needs == Needs::kFprRange ? "`fpr_range`"
         : needs == Needs::kRisk     ? "`net_benefit`"
         : needs == Needs::kFpr      ? "`at_fpr` or `at_specificity`"
                                     : "`phi`";
}

}  // namespace

FigureTerms AskedFigure::TermsOf(int scorer) const {
  FigureTerms own = terms;
  if (!thresholds.empty()) own.threshold = thresholds[scorer];
  return own;
}

absl::StatusOr<const FigureKind*> KnownFigure(std::string_view typed, std::string_view field) {
  if (const FigureKind* kind = FindFigure(FigureId(typed))) return kind;
  std::vector<std::string_view> ids;
  for (const FigureKind& kind : FigureKinds()) ids.push_back(kind.id);
  return InvalidArgument("`{}` names {}, which is no figure; choose from {}", field, Quoted(typed),
                         fmt::join(ids, ", "));
}

absl::StatusOr<std::vector<AskedFigure>> SettingsOf(const FigureKind& kind,
                                                    const v1::EvaluateRequest& request,
                                                    const v1::InputSummary& input) {
  std::vector<AskedFigure> asked;
  const auto add = [&]() -> AskedFigure& {
    return asked.emplace_back(AskedFigure{&kind, {.prevalence = StatedPrevalence(request)}});
  };
  if (kind.needs == Needs::kNothing) add();
  if (kind.needs == Needs::kFprRange && request.fpr_range_size() == 2)
    add().terms.fpr_range = {request.fpr_range(0), request.fpr_range(1)};
  if (kind.needs == Needs::kFpr) {
    for (const double fpr : request.at_fpr()) add().terms.fpr = fpr;
    for (const double specificity : request.at_specificity()) {
      add().terms.fpr = 1 - specificity;
      asked.back().name = fmt::format("sensitivity at specificity {}", specificity);
    }
  }
  if (kind.needs == Needs::kRisk) {
    for (const double risk : request.net_benefit()) add().terms.risk = risk;
  }
  if (kind.needs == Needs::kPhi) {
    for (const std::string& spec : request.phi()) {
      RB_ASSIGN_OR_RETURN(add().terms.phi, Phi::Parse(spec));
    }
  }
  if (kind.needs != Needs::kThreshold) return asked;
  RB_ASSIGN_OR_RETURN(const std::vector<double> thresholds, GivenThresholds(request, input));
  for (const double turned : thresholds) {
    add().thresholds = {turned};
    asked.back().name = fmt::format(
        "{} at {}", kind.name, RuleText(input.lower_is_positive() ? 0 - turned : turned, input));
  }
  return asked;
}

absl::Status LacksItsSetting(const FigureKind& kind) {
  return InvalidArgument("the figure {} needs {}", kind.id, OptionFor(kind.needs));
}

absl::StatusOr<AskedFigure> ComparedFigure(const v1::CompareRequest& request,
                                           const std::vector<bool>& is_turned) {
  const char* usual = request.has_net_benefit() ? "net_benefit" : "auc";
  RB_ASSIGN_OR_RETURN(const FigureKind* kind,
                      KnownFigure(request.figure().empty() ? usual : request.figure(), "figure"));
  const v1::EvaluateRequest settings = SettingsIn(request);
  RB_RETURN_IF_ERROR(CheckCutoffOptions(settings));
  RB_RETURN_IF_ERROR(CheckCurveOptions(settings));
  const std::pair<Needs, int> given[] = {
      {Needs::kThreshold, settings.threshold_size()},
      {Needs::kFprRange, settings.fpr_range_size()},
      {Needs::kFpr, settings.at_fpr_size() + settings.at_specificity_size()},
      {Needs::kRisk, settings.net_benefit_size()},
      {Needs::kPhi, settings.phi_size()}};
  for (const auto& [needs, count] : given) {
    if (count == 0 && needs == kind->needs) return LacksItsSetting(*kind);
    if (count > 0 && needs != kind->needs) {
      return InvalidArgument(
          "the {} does not depend on {}; name the figure to compare with `figure`", kind->name,
          OptionFor(needs));
    }
  }
  if (kind->needs != Needs::kThreshold) {
    RB_ASSIGN_OR_RETURN(const std::vector<AskedFigure> asked, SettingsOf(*kind, settings, {}));
    if (asked.size() > 1) return InvalidArgument("give only one of {}", OptionFor(kind->needs));
    return asked.front();
  }
  const int count = request.threshold_size();
  if (count != 1 && count != std::ssize(is_turned)) {
    return InvalidArgument("give one `threshold`, or one for each of the {} that are compared",
                           is_turned.size());
  }
  AskedFigure asked{kind, {.prevalence = StatedPrevalence(settings)}};
  for (int place = 0; place < std::ssize(is_turned); ++place)
    asked.thresholds.push_back((is_turned[place] ? -1 : 1) * request.threshold(place % count));
  return asked;
}

}  // namespace rankbound::server
