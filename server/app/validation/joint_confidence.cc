#include "server/app/validation/joint_confidence.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>

#include "server/app/common/gates.h"
#include "server/app/evaluation/asked_figures.h"
#include "server/report/cutoff_report.h"

namespace rankbound::server {
namespace {

int ChosenThresholdCount(const v1::EvaluateRequest& request) {
  return request.min_sensitivity_size() + request.min_specificity_size() +
         request.min_precision_size();
}

// A gate on a figure is a gate on each of its settings, such as each threshold.
int JudgedSettingCount(const std::string& id, const v1::EvaluateRequest& request) {
  for (const auto& [of_cutoff, unset] : FiguresOf(v1::Cutoff::default_instance())) {
    if (id != of_cutoff) continue;
    return 2 * ChosenThresholdCount(request) + request.threshold_size() +
           request.threshold_grade_size();
  }
  const FigureKind* kind = FindFigure(id);
  if (kind == nullptr) return 1;
  // A mistake in the settings is reported when the check runs.
  const auto settings = SettingsOf(*kind, request, {});
  return settings.ok() ? static_cast<int>(settings->size()) : 1;
}

}  // namespace

int GateCount(const v1::EvaluateRequest& request) {
  // A floor and a ceiling on one figure are one range.
  std::set<std::string> ids;
  if (request.has_at_least()) ids.insert("auc");
  for (const std::string& entry : request.require()) ids.insert(GatedFigureId(entry));
  int gates = 0;
  for (const std::string& id : ids) gates += std::max(1, JudgedSettingCount(id, request));
  return ChosenThresholdCount(request) + gates * (request.fold_column().empty() ? 1 : 2);
}

int GateCount(const v1::CompareRequest& request) {
  return request.has_margin() * (request.fold_column().empty() ? 1 : 2);
}

// The ranker is fixed before the held-out rows are seen, and so is its true AUC.
int GateCount(const v1::DriftRequest& request) { return request.has_at_most() ? 1 : 0; }

double SharedConfidence(double confidence, int gates) {
  const double each = (1 - confidence) / gates;
  const double scale = std::pow(10, 1 - std::floor(std::log10(each)));
  return 1 - std::floor(each * scale + 1e-9) / scale;
}

}  // namespace rankbound::server
