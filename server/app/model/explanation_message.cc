#include "server/app/model/explanation_message.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <utility>
#include "absl/container/flat_hash_map.h"
#include "core/model/explanation.h"

namespace rankbound::server {
namespace {

// A record is sent whole, and names of columns may be long.
constexpr size_t kMostExplanationBytes = 64 << 10;

template <typename Message>
void CutToSize(google::protobuf::RepeatedPtrField<Message>& messages) {
  int count = 0;
  for (size_t bytes = 0; count < std::min<int>(messages.size(), kMostImportances); ++count) {
    bytes += messages[count].ByteSizeLong();
    if (bytes > kMostExplanationBytes) break;
  }
  messages.DeleteSubrange(count, messages.size() - count);
}

// A number feature is (g(cell) - center) / scale, and at the median g has the slope 1 / log_width.
v1::Coefficient CoefficientOf(const Feature& feature, double weight) {
  v1::Coefficient term;
  term.set_column(feature.column);
  term.set_value(weight);
  if (feature.kind == FeatureKind::kMissing) {
    term.set_kind(v1::COEFFICIENT_KIND_MISSING);
  } else if (feature.kind == FeatureKind::kCategory) {
    term.set_kind(v1::COEFFICIENT_KIND_CATEGORY);
    term.set_category(feature.category);
  } else if (feature.log_width > 0) {
    term.set_kind(feature.is_date ? v1::COEFFICIENT_KIND_PER_DAY_AT_MEDIAN
                                  : v1::COEFFICIENT_KIND_PER_UNIT_AT_MEDIAN);
    term.set_value(weight / feature.scale /
                   (feature.log_width + std::abs(feature.fill - feature.log_origin)));
  } else {
    term.set_kind(feature.is_date ? v1::COEFFICIENT_KIND_PER_DAY : v1::COEFFICIENT_KIND_PER_UNIT);
    term.set_value(weight / feature.scale);
  }
  return term;
}

// A column's tables and 0/1 features together give each of its values one term. Only the commonest
// are listed, or they would crowd out every other column.
std::vector<v1::Coefficient> TermsOfTable(const Model& model, const Feature& first) {
  constexpr size_t kMostValues = 12;
  const ValueTable& table = *first.table;
  const bool is_of_codes = first.kind == FeatureKind::kCodeTable;
  std::vector<v1::Coefficient> terms(std::min(kMostValues, table.values().size()));
  for (size_t index = 0; index < model.features.size(); ++index) {
    const Feature& feature = model.features[index];
    if (feature.column != first.column || (feature.table == nullptr && is_of_codes)) continue;
    const auto fill = static_cast<float>(feature.fill);
    for (size_t place = 0; place < terms.size(); ++place) {
      v1::Coefficient& term = terms[place];
      term.set_column(first.column);
      term.set_category(is_of_codes ? fmt::format("{:.0f}", table.codes()[place])
                                    : table.categories()[place]);
      term.set_kind(term.category().empty() ? v1::COEFFICIENT_KIND_MISSING
                                            : v1::COEFFICIENT_KIND_CATEGORY);
      const double rise = feature.table == nullptr ? (feature.category == term.category() ? 1 : 0)
                          : is_of_codes ? feature.table->Of(table.codes()[place], fill) - fill
                                        : feature.table->Of(term.category(), fill) - fill;
      term.set_value(term.value() + rise * model.kernel_ranker()->coefficients[index]);
    }
  }
  return terms;
}

void AddCoefficients(const Model& model, v1::Model& record) {
  const std::vector<double>& weights = model.kernel_ranker()->coefficients;
  const auto feature_at = [&](size_t index) {
    return model.is_sparse() ? Feature{.column = std::to_string(model.sparse_columns[index])}
                             : model.features[index];
  };
  absl::flat_hash_map<std::string, int> ranks;
  for (const v1::Importance& each : record.importances())
    ranks.emplace(each.column(), ranks.size());
  absl::flat_hash_map<std::string, const Feature*> first_tables;
  for (const Feature& feature : model.features) {
    if (feature.table != nullptr) first_tables.emplace(feature.column, &feature);
  }
  // By the column's importance, and then by the size of the weight.
  std::vector<std::tuple<int, double, size_t>> order;
  for (size_t index = 0; index < weights.size(); ++index) {
    const Feature feature = feature_at(index);
    const auto table = first_tables.find(feature.column);
    if (table != first_tables.end() && table->second != &model.features[index] &&
        (feature.reads_text() || feature.table != nullptr))
      continue;
    const auto rank = ranks.find(feature.column);
    order.emplace_back(rank == ranks.end() ? INT_MAX : rank->second, -std::abs(weights[index]),
                       index);
  }
  const auto listed = std::span(order).first(std::min(order.size(), kMostImportances));
  std::partial_sort(order.begin(), order.begin() + std::ssize(listed), order.end());
  for (const auto& [rank, size, index] : listed) {
    if (record.coefficients_size() >= static_cast<int>(kMostImportances)) break;
    const Feature feature = feature_at(index);
    if (feature.table == nullptr) {
      *record.add_coefficients() = CoefficientOf(feature, weights[index]);
      continue;
    }
    for (v1::Coefficient& term : TermsOfTable(model, feature))
      *record.add_coefficients() = std::move(term);
  }
}

}  // namespace

void Explain(const LoadedModel& loaded, v1::Model& record) {
  *record.mutable_importances() = loaded.file.importances();
  CutToSize(*record.mutable_importances());
  const KernelRanker* ranker = loaded.model.kernel_ranker();
  if (ranker != nullptr && ranker->is_linear()) AddCoefficients(loaded.model, record);
  CutToSize(*record.mutable_coefficients());
}

}  // namespace rankbound::server
