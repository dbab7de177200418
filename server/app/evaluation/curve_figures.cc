#include "server/app/evaluation/curve_figures.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/metric/rank_statistic.h"
#include "core/metric/smoothed_rank.h"
#include "server/app/common/conversions.h"

namespace rankbound::server {
namespace {

v1::RocPoint PointOf(const RocPoint& point) {
  v1::RocPoint message;
  message.set_fpr(point.fpr);
  message.set_tpr(point.tpr);
  return message;
}

v1::RocPoint RuleOf(const RocPoint& point, bool lower_is_positive) {
  v1::RocPoint message = PointOf(point);
  if (point.fpr + point.tpr > 0) {
    message.set_threshold(lower_is_positive ? 0 - point.threshold : point.threshold);
  }
  return message;
}

absl::Status AddSmoothed(const v1::EvaluateRequest& request, const std::vector<Phi>& phis,
                         const ScorerEstimate& estimate, Work& work,
                         v1::EvaluateResponse& response) {
  const std::span<const double> given = estimate.scores();
  if (phis.empty() || (!request.has_bandwidth() && given.size() > 1'000'000))
    return absl::OkStatus();
  const RowDesign& design = estimate.design();
  if (!design.masses().empty() || design.binned ||
      std::any_of(given.begin(), given.end(),
                  [](double score) { return std::abs(score) > 1e150; })) {
    response.add_notes("The smoothed rank statistic needs plain rows with finite scores.");
    return absl::OkStatus();
  }
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(given.size() * (24 + SmoothedSums::kBytesPerScore), "smoothing"));
  const auto size = static_cast<double>(given.size());
  std::vector<double> scores;
  double mean = 0;
  for (const bool positive : {true, false}) {
    for (size_t row = 0; row < given.size(); ++row) {
      if (design.labels[row] != positive) continue;
      scores.push_back(given[row]);
      mean += given[row] / size;
    }
  }
  double variance = 0;
  for (const double score : scores) variance += (score - mean) * (score - mean) / size;
  const double bandwidth = request.has_bandwidth()
                               ? request.bandwidth()
                               : (variance > 0 ? std::sqrt(variance) : 1) * std::pow(size, -0.2);
  for (size_t index = 0; index < phis.size(); ++index) {
    RB_RETURN_IF_ERROR(work.Check());
    v1::RankStatistic& statistic = *response.mutable_rank_statistics(static_cast<int>(index));
    statistic.set_bandwidth(bandwidth);
    statistic.set_smoothed(SmoothedRank(scores, estimate.sample()->positive_count(), phis[index],
                                        {.bandwidth = bandwidth})
                               .value());
  }
  return absl::OkStatus();
}

// A curve with its band, where the design allows one.
class CurveReader {
 public:
  CurveReader(const ScorerEstimate& estimate, Delta delta)
      : curve_(RocOf(estimate.tally())), guarantee_(BandGuarantee(delta)) {
    if (estimate.sample() != nullptr) band_ = estimate.Band(curve_, delta);
  }

  const RocCurve& curve() const { return curve_; }

  // The statistic's value. Its guaranteed range, if there is one, goes where `place` says.
  template <typename Statistic, typename Place>
  double Read(Statistic statistic, Place place) const {
    if (band_) *place() = ToProto(Bound{band_->Range(statistic), guarantee_});
    return statistic(curve_);
  }

 private:
  RocCurve curve_;
  Guarantee guarantee_;
  std::optional<RocBand> band_;
};

void FillPartialAuc(const CurveReader& reader, double low, double high, v1::PartialAuc& partial) {
  const auto area = [&](const RocCurve& curve) { return PartialAuc(curve, low, high); };
  partial.set_low_fpr(low);
  partial.set_high_fpr(high);
  partial.set_area(reader.Read(area, [&] { return partial.mutable_area_range(); }));
  partial.set_standardized(reader.Read(
      [&](const RocCurve& curve) { return StandardizedPartialAuc(area(curve), low, high); },
      [&] { return partial.mutable_standardized_range(); }));
}

}  // namespace

absl::StatusOr<std::vector<Phi>> CheckCurveOptions(const v1::EvaluateRequest& request) {
  const auto& range = request.fpr_range();
  if (!range.empty() &&
      !(range.size() == 2 && range[0] >= 0 && range[0] + 1e-12 <= range[1] && range[1] <= 1)) {
    return InvalidArgument("--fpr-range takes LOW,HIGH with 0 <= LOW < HIGH <= 1, such as 0,0.1");
  }
  if (request.at_fpr_size() > 100 || request.phi_size() > 16) {
    return InvalidArgument("the most is 100 rates for --at-fpr and 16 functions for --phi");
  }
  for (const double fpr : request.at_fpr()) {
    if (!(fpr >= 0 && fpr <= 1)) {
      return InvalidArgument("--at-fpr is {}, but a rate is from 0 to 1; write 1% as 0.01", fpr);
    }
  }
  if (request.has_bandwidth() && !(request.bandwidth() >= 1e-150 && request.bandwidth() <= 1e150)) {
    return InvalidArgument("--bandwidth is {}, but must be finite and above 0",
                           request.bandwidth());
  }
  std::vector<Phi> phis;
  for (const std::string& spec : request.phi()) {
    RB_ASSIGN_OR_RETURN(phis.emplace_back(), Phi::Parse(spec));
  }
  return phis;
}

absl::Status AddCurveFigures(const v1::EvaluateRequest& request, const std::vector<Phi>& phis,
                             const ScorerEstimate& estimate, Delta delta, Work& work,
                             v1::EvaluateResponse& response) {
  const bool wants_curve = request.curve() || request.report();
  const bool reversed = request.lower_is_positive();
  if (!wants_curve && request.fpr_range().empty() && request.at_fpr().empty() && phis.empty()) {
    return absl::OkStatus();
  }
  if (wants_curve) {
    RB_ASSIGN_OR_RETURN(*response.mutable_curve(), PlottedCurve(estimate, {delta}, reversed, work));
  }
  const Tally& tally = estimate.tally();
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(tally.groups().size_bytes(), "the ROC curve"));
  const CurveReader reader(estimate, delta);
  if (estimate.sample() == nullptr) {
    response.add_notes(
        "No band covers weights or subjects, so figures from the curve have no range.");
  }
  if (wants_curve) {
    v1::KsStatistic& ks = *response.mutable_ks();
    const auto largest_gap = [](const RocCurve& curve) {
      const RocPoint point = KsPoint(curve);
      return point.tpr - point.fpr;
    };
    ks.set_value(reader.Read(largest_gap, [&] { return ks.mutable_range(); }));
    *ks.mutable_rule() = RuleOf(KsPoint(reader.curve()), reversed);
  }
  if (!request.fpr_range().empty()) {
    FillPartialAuc(reader, request.fpr_range(0), request.fpr_range(1),
                   *response.mutable_partial_auc());
  }
  for (const double fpr : request.at_fpr()) {
    v1::OperatingPoint& point = *response.add_operating_points();
    point.set_fpr(fpr);
    point.set_tpr(reader.Read([fpr](const RocCurve& curve) { return TprAt(curve, fpr); },
                              [&] { return point.mutable_tpr_range(); }));
    *point.mutable_rule() = RuleOf(LastPointWithin(reader.curve(), fpr), reversed);
  }
  const double prevalence = tally.positive_mass() / (tally.positive_mass() + tally.negative_mass());
  for (const Phi& phi : phis) {
    RB_RETURN_IF_ERROR(work.Check());
    v1::RankStatistic& statistic = *response.add_rank_statistics();
    statistic.set_phi(phi.spec());
    statistic.set_from_curve(reader.Read(
        [&](const RocCurve& curve) { return RankStatisticOfCurve(curve, prevalence, phi); },
        [&] { return statistic.mutable_range(); }));
    if (estimate.sample() != nullptr)
      statistic.set_empirical(RankStatistic(*estimate.sample(), phi));
  }
  return AddSmoothed(request, phis, estimate, work, response);
}

absl::StatusOr<v1::RocCurve> PlottedCurve(const ScorerEstimate& estimate, const SharedDelta& delta,
                                          bool lower_is_positive, Work& work) {
  constexpr int kPlotSteps = 512;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(estimate.tally().groups().size_bytes(), "the ROC curve"));
  const RocCurve curve = RocOf(estimate.tally());
  v1::RocCurve plotted;
  for (const RocPoint& point : Thinned(curve, kPlotSteps)) {
    *plotted.add_points() = RuleOf(point, lower_is_positive);
  }
  if (estimate.sample() == nullptr) return plotted;
  const RocBand band = estimate.Band(curve, delta.each(), kPlotSteps);
  for (const RocPoint& point : band.lower) *plotted.add_lower() = PointOf(point);
  for (const RocPoint& point : band.upper) *plotted.add_upper() = PointOf(point);
  *plotted.mutable_band() =
      delta.Restate({band.Range([](const RocCurve& edge) { return PartialAuc(edge, 0, 1); }),
                     BandGuarantee(delta.each())});
  return plotted;
}

}  // namespace rankbound::server
