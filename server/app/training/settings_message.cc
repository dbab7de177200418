#include "server/app/training/settings_message.h"

#include <string>

#include "core/base/status.h"
#include "server/app/common/conversions.h"
#include "server/app/model/certificate_message.h"
#include "server/app/model/enum_table.h"

namespace rankbound::server {
namespace {

constexpr EnumTable<Learner, 4> kLearnerTable = {
    "learner", {Learner::kAuto, Learner::kSvm, Learner::kRankAscent, Learner::kRankBoost}};
constexpr EnumTable<Scaling, 3> kScalingTable = {
    "scaling", {Scaling::kStandard, Scaling::kLog, Scaling::kNone}};
constexpr EnumTable<SvmLoss, 2> kSvmLossTable = {"loss", {SvmLoss::kSquaredHinge, SvmLoss::kHinge}};
constexpr EnumTable<SmoothingKernel, 2> kSmoothingTable = {
    "smoothing", {SmoothingKernel::kGaussian, SmoothingKernel::kLogistic}};

// The `optional` fields, which have the same name and meaning on both sides.
#define RB_OPTIONAL_SETTINGS(apply)                                                       \
  apply(gamma) apply(degree) apply(landmarks) apply(regularization) apply(max_iterations) \
      apply(minimize_bound) apply(bandwidth) apply(steps) apply(step_size) apply(depth)   \
          apply(rounds) apply(learning_rate) apply(feature_share) apply(max_features)

absl::StatusOr<Settings> SettingsOf(const v1::Settings& message) {
  Settings settings;
  RB_ASSIGN_OR_RETURN(settings.learner, kLearnerTable.FindOrFirst(message.learner()));
  RB_ASSIGN_OR_RETURN(settings.kernel, kKernelTable.Find(message.kernel()));
  RB_ASSIGN_OR_RETURN(settings.scaling, kScalingTable.Find(message.scaling()));
  RB_ASSIGN_OR_RETURN(settings.loss, kSvmLossTable.Find(message.loss()));
  RB_ASSIGN_OR_RETURN(settings.smoothing, kSmoothingTable.Find(message.smoothing()));
#define RB_READ(field) settings.field = IfSet(message.has_##field(), message.field());
  RB_OPTIONAL_SETTINGS(RB_READ)
#undef RB_READ
  if (!message.phi().empty()) {
    RB_ASSIGN_OR_RETURN(settings.phi, Phi::Parse(message.phi()));
  }
  if (message.preset() == v1::PRESET_UNSPECIFIED) return settings;
  const bool ascends =
      settings.learner == Learner::kAuto || settings.learner == Learner::kRankAscent;
  if (message.preset() != v1::PRESET_SIGMOID || !ascends || settings.phi || settings.smoothing) {
    return InvalidArgument(
        "the only value of `preset` is sigmoid; it is for rank-ascent, and sets `phi` and "
        "`smoothing` itself");
  }
  settings.learner = Learner::kRankAscent;
  settings.smoothing = SmoothingKernel::kLogistic;
  return settings;
}

absl::StatusOr<MonotoneColumn> MonotoneColumnOf(const std::string& text) {
  const size_t sign = text.rfind('=');
  const std::string direction = sign == std::string::npos ? "" : text.substr(sign + 1);
  if (sign == 0 || (direction != "up" && direction != "down")) {
    return InvalidArgument("`monotone` has {}, but takes COLUMN=up or COLUMN=down", Quoted(text));
  }
  return MonotoneColumn{text.substr(0, sign), direction == "up"};
}

}  // namespace

absl::StatusOr<TrainingOrder> OrderOf(const v1::CreateRunRequest& request) {
  CertificatePlan plan;
  if (!request.holdout_dataset().empty()) {
    if (request.has_holdout())
      return InvalidArgument("give `holdout` or `holdout_dataset`, not both");
    plan.basis = Basis::kHoldoutFile;
  } else if (request.has_holdout()) {
    plan.holdout_share = request.holdout();
    if (request.holdout() == 0) plan.basis = Basis::kTrainingRows;
  }
  plan.pilot_share = request.has_pilot() ? request.pilot() : DefaultPilotShare(plan.basis);
  if (request.has_confidence()) plan.confidence = request.confidence();
  SetSeed(IfSet(request.has_seed(), request.seed()), plan);
  RB_RETURN_IF_ERROR(ReadBoundOptions(request.bound_options(), plan));
  RB_ASSIGN_OR_RETURN(Settings settings, SettingsOf(request.settings()));
  constexpr int kMostMonotoneColumns = 1000;
  if (request.monotone_size() > kMostMonotoneColumns)
    return InvalidArgument("`monotone` takes at most {} columns", kMostMonotoneColumns);
  for (const std::string& text : request.monotone()) {
    RB_ASSIGN_OR_RETURN(settings.monotone.emplace_back(), MonotoneColumnOf(text));
  }
  RB_ASSIGN_OR_RETURN(settings, CheckedSettings(settings, plan.holds_rows_out()));
  plan.phi = settings.phi;
  RB_RETURN_IF_ERROR(CheckPlan(plan));
  if (request.refit() && plan.basis != Basis::kHoldoutSplit) {
    return InvalidArgument(
        "`refit=true` adds the held-out rows of the table to a second model, so it goes with "
        "neither `holdout=0` nor `holdout_dataset`");
  }
  plan.weighting = WeightingOf(request);
  return TrainingOrder{std::move(settings), std::move(plan)};
}

v1::Settings SettingsMessage(const Settings& settings) {
  v1::Settings message;
  message.set_learner(kLearnerTable.NumberOf<v1::Learner>(settings.learner));
  message.set_kernel(kKernelTable.NumberOf<v1::Kernel>(settings.kernel));
  message.set_scaling(kScalingTable.NumberOf<v1::Scaling>(settings.scaling));
  message.set_loss(kSvmLossTable.NumberOf<v1::SvmLoss>(settings.loss));
  message.set_smoothing(kSmoothingTable.NumberOf<v1::Smoothing>(settings.smoothing));
#define RB_WRITE(field) \
  if (settings.field) message.set_##field(*settings.field);
  RB_OPTIONAL_SETTINGS(RB_WRITE)
#undef RB_WRITE
  if (settings.phi) message.set_phi(settings.phi->spec());
  return message;
}

}  // namespace rankbound::server
