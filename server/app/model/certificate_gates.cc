#include "server/app/model/certificate_gates.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/base/status.h"
#include "core/certify/certified_figure.h"
#include "server/app/evaluation/asked_figures.h"
#include "server/app/evaluation/figure_message.h"
#include "server/report/summaries.h"

namespace rankbound::server {
namespace {

constexpr char kMissedGates[] = "The model did not pass its gates when it was certified.";

absl::StatusOr<v1::Figure> JudgedFigure(const Certificate& certificate, const FigureKind& kind,
                                        Gate gate, double threshold,
                                        std::optional<Calibration> calibration, Work& work) {
  RB_ASSIGN_OR_RETURN(const Delta delta,
                      Delta::FromConfidence(certificate.bound.guarantee.confidence));
  RB_ASSIGN_OR_RETURN(
      const std::unique_ptr<CertifiedFigure> certified,
      CertifiedFigure::Of(certificate, kind, {.threshold = threshold}, calibration, work));
  const Sides sides = gate.ceiling ? Sides::kBoth : gate.is_ceiling ? Sides::kUpper : Sides::kLower;
  return Assess(certified->figure(), {.delta = {delta}, .sides = sides, .gate = gate});
}

}  // namespace

absl::StatusOr<CertificateGates> CertificateGates::Of(std::optional<double> at_least,
                                                      const Texts& require,
                                                      std::optional<double> threshold) {
  CertificateGates gates;
  if (at_least) {
    RB_ASSIGN_OR_RETURN(gates.gates_["auc"], FloorOnAuc(*at_least));
  }
  RB_ASSIGN_OR_RETURN(gates.gates_, ParseGates(require, gates.gates_));
  bool uses_threshold = false;
  for (const auto& [id, gate] : gates.gates_) {
    RB_ASSIGN_OR_RETURN(const FigureKind* kind, KnownFigure(id, "require"));
    const bool needs_threshold = kind->needs == FigureKind::Needs::kThreshold;
    if (needs_threshold && !threshold)
      return InvalidArgument("a gate on the {} needs `threshold`", kind->name);
    if ((!needs_threshold && kind->needs != FigureKind::Needs::kNothing) ||
        kind->has(FigureKind::kHasNoGuarantee) || id == "concordance") {
      return InvalidArgument(
          "`require` names the {}, which a certificate cannot judge; score held-out rows, and "
          "evaluate those scores",
          kind->name);
    }
    uses_threshold |= needs_threshold;
  }
  if (threshold && !(uses_threshold && std::isfinite(*threshold))) {
    return InvalidArgument(
        "`threshold` is a number for a gate at a cut-off, so it needs `require` with a figure such "
        "as sensitivity=0.8");
  }
  gates.threshold_ = threshold.value_or(0);
  return gates;
}

absl::StatusOr<v1::Verdict> CertificateGates::Judge(
    const Certificate* certificate, std::optional<Calibration> calibration, Work& work,
    google::protobuf::RepeatedPtrField<v1::Figure>& figures, Texts& warnings) const {
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  for (const auto& [id, gate] : gates_) {
    const FigureKind& kind = KindOf(id);
    absl::StatusOr<v1::Figure> judged =
        certificate == nullptr
            ? absl::FailedPreconditionError("the model has no certificate")
            : JudgedFigure(*certificate, kind, gate, threshold_, calibration, work);
    v1::Figure& figure = *figures.Add();
    if (absl::IsInvalidArgument(judged.status()) || absl::IsFailedPrecondition(judged.status())) {
      figure.set_id(id);
      figure.set_name(std::string(kind.name));
      figure.set_value(NAN);
      figure.set_verdict(v1::VERDICT_INCONCLUSIVE);
      *warnings.Add() = fmt::format("The gate on the {} cannot be judged: {}.", kind.name,
                                    std::string(judged.status().message()));
    } else {
      RB_ASSIGN_OR_RETURN(figure, std::move(judged));
    }
    verdict = WorseOf(verdict, figure.verdict());
  }
  return verdict;
}

void NoteMissedGates(const google::protobuf::RepeatedPtrField<v1::Figure>& figures,
                     v1::CertificateNotes& notes) {
  if (std::ranges::count(figures, v1::VERDICT_PASS, &v1::Figure::verdict) == figures.size()) return;
  std::string warning = kMissedGates + GateLines(figures);
  std::ranges::replace(warning, '\n', ' ');
  notes.add_warnings(std::move(warning));
  for (int place = notes.warnings_size() - 1; place > 0; --place)
    notes.mutable_warnings()->SwapElements(place, place - 1);
}

std::optional<std::string> MissedGatesOf(const v1::CertificateNotes& notes) {
  if (notes.warnings().empty() || !notes.warnings(0).starts_with(kMissedGates)) return std::nullopt;
  return notes.warnings(0);
}

}  // namespace rankbound::server
