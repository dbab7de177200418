#include "server/app/model/model_file.h"

#include <charconv>
#include <cmath>
#include <optional>

#include <algorithm>
#include <memory>
#include "absl/status/status.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "server/app/common/json_reader.h"
#include "server/app/model/enum_table.h"

namespace rankbound::server {
namespace {

constexpr char kModelFormat[] = "rankbound-model";
constexpr size_t kLongestModelText = 1024;
// The certificate is sent whole with the model's description.
constexpr size_t kLargestCertificate = 256 << 10;

constexpr EnumTable<FeatureKind, 5> kFeatureKindTable = {
    "a feature's kind",
    {FeatureKind::kNumber, FeatureKind::kMissing, FeatureKind::kCategory,
     FeatureKind::kCategoryTable, FeatureKind::kCodeTable}};

template <typename Repeated>
auto VectorOf(const Repeated& values) {
  return std::vector<typename Repeated::value_type>(values.begin(), values.end());
}

absl::StatusOr<KernelRanker> RankerOf(const v1::KernelRanker& message) {
  RB_ASSIGN_OR_RETURN(const KernelKind kind, kKernelTable.FindOrFirst(message.kernel()));
  return KernelRanker{{kind, message.gamma(), message.degree(), message.offset()},
                      VectorOf(message.landmarks()),
                      VectorOf(message.coefficients()),
                      VectorOf(message.prior())};
}

absl::StatusOr<TreeRanker> RankerOf(const v1::TreeRanker& message) {
  TreeRanker ranker;
  for (const v1::Tree& tree : message.trees()) {
    const int size = tree.value_size();
    if (tree.feature_size() != size || tree.threshold_size() != size || tree.left_size() != size ||
        tree.right_size() != size) {
      return InvalidArgument("the five lists of trees[{}] differ in length", ranker.trees.size());
    }
    std::vector<TreeNode>& nodes = ranker.trees.emplace_back().nodes;
    for (int node = 0; node < size; ++node) {
      nodes.push_back({tree.feature(node), tree.threshold(node), tree.left(node), tree.right(node),
                       tree.value(node)});
    }
  }
  return ranker;
}

void WriteRanker(const KernelRanker& ranker, v1::ModelFile& file) {
  v1::KernelRanker& message = *file.mutable_kernel_ranker();
  message.set_kernel(kKernelTable.NumberOf<v1::Kernel>(ranker.kernel.kind));
  if (!ranker.is_linear()) message.set_gamma(ranker.kernel.gamma);
  if (ranker.kernel.kind == KernelKind::kPolynomial) {
    message.set_degree(ranker.kernel.degree);
    message.set_offset(ranker.kernel.offset);
  }
  message.mutable_coefficients()->Add(ranker.coefficients.begin(), ranker.coefficients.end());
  message.mutable_landmarks()->Add(ranker.landmarks.begin(), ranker.landmarks.end());
  message.mutable_prior()->Add(ranker.prior.begin(), ranker.prior.end());
}

void WriteRanker(const TreeRanker& ranker, v1::ModelFile& file) {
  v1::TreeRanker& trees = *file.mutable_tree_ranker();
  for (const Tree& tree : ranker.trees) {
    v1::Tree& message = *trees.add_trees();
    for (const TreeNode& node : tree.nodes) {
      message.add_feature(node.feature);
      message.add_threshold(node.threshold);
      message.add_left(node.left);
      message.add_right(node.right);
      message.add_value(node.value);
    }
  }
}

absl::Status CheckDescriptions(const v1::ModelFile& file) {
  const v1::Calibration& calibration = file.calibration();
  if (file.has_calibration() && !(calibration.slope() > 0 && std::isfinite(calibration.slope()) &&
                                  std::isfinite(calibration.intercept()))) {
    return InvalidArgument("the model's calibration needs a slope above 0 and finite numbers");
  }
  for (const v1::Importance& each : file.importances()) {
    if (each.share() >= 0 && each.share() <= 1 && each.mean_effect() >= 0 &&
        std::isfinite(each.mean_effect()))
      continue;
    return InvalidArgument(
        "the importance of {} needs a share from 0 to 1 and a finite mean_effect",
        Quoted(each.column()));
  }
  for (const v1::Feature& feature : file.features()) {
    if (!(feature.missing_share() >= 0 && feature.missing_share() <= 1))
      return InvalidArgument("the missing_share of {} is not from 0 to 1",
                             Quoted(feature.column()));
  }
  const v1::RocCurve& curve = file.certificate_notes().curve();
  for (const auto* points : {&curve.points(), &curve.lower(), &curve.upper()}) {
    for (const v1::RocPoint& point : *points) {
      if (!(point.fpr() >= 0 && point.fpr() <= 1 && point.tpr() >= 0 && point.tpr() <= 1))
        return InvalidArgument("the curve of the model's certificate has a rate outside 0 to 1");
    }
  }
  if (file.certificate_notes().ByteSizeLong() > kLargestCertificate)
    return InvalidArgument("the notes on the model's certificate are too large");
  if (file.training().ByteSizeLong() > kLargestCertificate)
    return InvalidArgument("the model's record of its training is too large");
  return absl::OkStatus();
}

absl::Status CheckEnvelope(const v1::ModelFile& file) {
  if (file.format() != kModelFormat) {
    return InvalidArgument("this is not a model file: its \"format\" must be \"{}\"", kModelFormat);
  }
  if (file.version() < 1 || file.version() > kModelVersion) {
    return InvalidArgument(
        "the model file has version {}, and this rankbound reads versions 1 to {}", file.version(),
        kModelVersion);
  }
  if (file.description().size() > kLongestModelText) {
    return InvalidArgument("the model's description is over {} bytes", kLongestModelText);
  }
  size_t bytes = 0;
  for (const std::string& word : file.missing_values()) bytes += 2 + word.size();
  if (bytes > 8 * kLongestModelText)
    return InvalidArgument("the model has too many missing_values");
  bytes = file.certificate().ByteSizeLong();
  for (const v1::TrainingBound& bound : file.training_bounds()) bytes += 2 + bound.ByteSizeLong();
  if (bytes > kLargestCertificate) return InvalidArgument("the model's certificate is too large");
  const v1::Certificate& certificate = file.certificate();
  for (const double share : {certificate.auc_lower_bound(), certificate.confidence(),
                             certificate.holdout_auc(), certificate.training_auc()}) {
    if (!(share >= 0 && share <= 1)) {
      return InvalidArgument("the model's certificate has an AUC or confidence of {}", share);
    }
  }
  RB_RETURN_IF_ERROR(CheckDescriptions(file));
  if (file.has_training_subjects())
    RB_RETURN_IF_ERROR(FingerprintOf(file.training_subjects()).status());
  return file.has_training_rows() ? FingerprintOf(file.training_rows()).status() : absl::OkStatus();
}

}  // namespace

absl::StatusOr<LoadedModel> ParseModelFile(std::string_view json, Work& work) {
  // The parser's index, the message and the model. "{}," alone makes a whole message.
  RB_RETURN_IF_ERROR(work.Reserve(
      24 * json.size() + 256 * std::count(json.begin(), json.end(), '{'), "the model file"));
  LoadedModel loaded;
  if (const absl::Status status = ParseJson(json, 8, loaded.file); !status.ok()) {
    return InvalidArgument("this is not a valid model file: {}", std::string(status.message()));
  }
  RB_RETURN_IF_ERROR(CheckEnvelope(loaded.file));
  RB_ASSIGN_OR_RETURN(loaded.model, ModelOf(loaded.file));
  return loaded;
}

absl::Status CheckCanRun(const LoadedModel& loaded, std::string_view what) {
  if (!loaded.file.has_external_model()) return absl::OkStatus();
  return InvalidArgument(
      "this is only the certificate of {}, a model that was made elsewhere, so rankbound cannot {} "
      "with it",
      Quoted(loaded.file.external_model().file_name()), what);
}

absl::Status CheckFileName(std::string_view name) {
  constexpr size_t kMostBytes = 4096;
  if (name.size() <= kMostBytes) return absl::OkStatus();
  return InvalidArgument("the name of a file may have {} bytes at most", kMostBytes);
}

absl::Status CheckExternalModel(const v1::ExternalModel& external) {
  constexpr std::string_view kPrefix = "sha256:";
  const std::string& digest = external.digest();
  if (!digest.starts_with(kPrefix) || digest.size() != kPrefix.size() + 64 ||
      digest.find_first_not_of("0123456789abcdef", kPrefix.size()) != std::string::npos) {
    return InvalidArgument(
        "the digest of `external_model` is {}, but must be sha256: and 64 lower-case hexadecimal "
        "digits",
        Quoted(digest));
  }
  return CheckFileName(external.file_name());
}

absl::StatusOr<Model> ModelOf(const v1::ModelFile& file) {
  if (file.has_external_model()) {
    RB_RETURN_IF_ERROR(CheckExternalModel(file.external_model()));
    if (file.has_certificate() && !file.certificate().has_caller_scores())
      return InvalidArgument("the certificate of an external_model needs its caller_scores");
    return Model();
  }
  Model model{.missing_values = VectorOf(file.missing_values()),
              .sparse_columns = VectorOf(file.sparse_features().columns())};
  for (const v1::Feature& feature : file.features()) {
    RB_ASSIGN_OR_RETURN(const FeatureKind kind, kFeatureKindTable.FindOrFirst(feature.kind()));
    model.features.push_back(
        {feature.column(), kind, feature.category(), feature.fill(), feature.log_origin(),
         feature.log_width(), feature.center(), feature.has_scale() ? feature.scale() : 1,
         feature.has_clip() ? feature.clip() : kLargestFeature, feature.date()});
    if (feature.values_size() + feature.categories_size() + feature.codes_size() == 0) continue;
    model.features.back().table = std::make_shared<ValueTable>(
        VectorOf(feature.categories()), VectorOf(feature.codes()), VectorOf(feature.values()));
  }
  if (file.has_kernel_ranker()) {
    RB_ASSIGN_OR_RETURN(model.ranker, RankerOf(file.kernel_ranker()));
  } else if (file.has_tree_ranker()) {
    RB_ASSIGN_OR_RETURN(model.ranker, RankerOf(file.tree_ranker()));
  } else {
    return InvalidArgument("the model file needs a kernel_ranker or a tree_ranker");
  }
  RB_RETURN_IF_ERROR(CheckModel(model));
  return model;
}

v1::ModelFile FileOf(const v1::ExternalModel& external) {
  v1::ModelFile file;
  file.set_format(kModelFormat);
  file.set_version(kModelVersion);
  const std::string& name = external.file_name();
  file.mutable_external_model()->set_file_name(name.substr(name.rfind('/') + 1));
  file.mutable_external_model()->set_digest(external.digest());
  return file;
}

v1::ModelFile FileOf(const Model& model) {
  v1::ModelFile file;
  file.set_format(kModelFormat);
  file.set_version(kModelVersion);
  for (const std::string& word : model.missing_values) file.add_missing_values(word);
  for (const Feature& feature : model.features) {
    v1::Feature& message = *file.add_features();
    message.set_column(feature.column);
    message.set_kind(kFeatureKindTable.NumberOf<v1::FeatureKind>(feature.kind));
    message.set_category(feature.category);
    message.set_fill(feature.fill);
    message.set_date(feature.is_date);
    message.set_log_origin(feature.log_origin);
    message.set_log_width(feature.log_width);
    message.set_center(feature.center);
    if (feature.scale != 1) message.set_scale(feature.scale);
    if (feature.clip != kLargestFeature) message.set_clip(feature.clip);
    if (feature.table == nullptr) continue;
    const ValueTable& table = *feature.table;
    message.mutable_categories()->Add(table.categories().begin(), table.categories().end());
    message.mutable_codes()->Add(table.codes().begin(), table.codes().end());
    message.mutable_values()->Add(table.values().begin(), table.values().end());
  }
  if (model.is_sparse())
    file.mutable_sparse_features()->mutable_columns()->Add(model.sparse_columns.begin(),
                                                           model.sparse_columns.end());
  std::visit([&](const auto& ranker) { WriteRanker(ranker, file); }, model.ranker);
  return file;
}

std::optional<Calibration> CalibrationOf(const v1::ModelFile& file) {
  return IfSet(file.has_calibration(),
               Calibration{file.calibration().slope(), file.calibration().intercept()});
}

absl::StatusOr<RowFingerprint> FingerprintOf(const v1::RowFingerprint& message) {
  RowFingerprint fingerprint{.filter = message.filter(),
                             .sampled_share = message.sampled_share(),
                             .row_count = message.row_count(),
                             .chance_share = message.chance_share(),
                             .skipped_columns = VectorOf(message.skipped_columns()),
                             .holds_copies = message.holds_copies()};
  const std::string& digits = message.table_hash();
  const char* const end = digits.data() + digits.size();
  if (digits.size() == 16 &&
      std::from_chars(digits.data(), end, fingerprint.table_hash, 16).ptr == end &&
      message.sampled_share() > 0 && message.sampled_share() <= 1 && message.row_count() >= 0 &&
      message.chance_share() >= 0 && message.chance_share() <= 1) {
    return fingerprint;
  }
  return InvalidArgument(
      "the model's training_rows or training_subjects are damaged; export the model again");
}

v1::RowFingerprint FingerprintMessage(const RowFingerprint& fingerprint) {
  v1::RowFingerprint message;
  message.set_table_hash(fmt::format("{:016x}", fingerprint.table_hash));
  message.set_filter(fingerprint.filter);
  message.set_sampled_share(fingerprint.sampled_share);
  message.set_row_count(fingerprint.row_count);
  message.set_holds_copies(fingerprint.holds_copies);
  message.set_chance_share(fingerprint.chance_share);
  for (const std::string& name : fingerprint.skipped_columns) message.add_skipped_columns(name);
  return message;
}

std::string ShapeOf(const Model& model) {
  constexpr const char* kKernelNames[] = {"linear", "polynomial", "RBF"};
  const KernelRanker* ranker = model.kernel_ranker();
  return fmt::format(
      "{}, {} feature{}",
      ranker != nullptr
          ? fmt::format("{} kernel", kKernelNames[static_cast<int>(ranker->kernel.kind)])
          : WithCommas(std::get<TreeRanker>(model.ranker).trees.size()) + " trees",
      WithCommas(model.feature_count()) + (model.is_sparse() ? " sparse" : ""),
      model.feature_count() == 1 ? "" : "s");
}

}  // namespace rankbound::server
