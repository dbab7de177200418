#include "core/model/feature.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"

namespace rankbound {

namespace {

double Scaled(double value, double center, double scale, double clip) {
  return std::min(std::max((value - center) / scale, -clip), clip);
}

}  // namespace

double Feature::Value(double cell) const {
  if (kind == FeatureKind::kCodeTable) return table->Of(cell, static_cast<float>(fill));
  double value = std::isnan(cell) ? fill : cell;
  if (log_width > 0) {
    const double offset = value - log_origin;
    value = std::copysign(std::log1p(std::abs(offset) / log_width), offset);
  }
  return Scaled(value, center, scale, clip);
}

std::vector<float> TypicalFeatures(std::span<const Feature> features) {
  absl::flat_hash_map<std::string_view, double> numbers;
  absl::flat_hash_map<std::string_view, std::string_view> texts;
  for (const Feature& feature : features) {
    if (feature.kind == FeatureKind::kNumber) numbers.emplace(feature.column, feature.fill);
    if (feature.kind == FeatureKind::kCategory) texts.emplace(feature.column, feature.category);
    if (feature.kind == FeatureKind::kCategoryTable)
      texts.emplace(feature.column, feature.table->categories().front());
  }
  std::vector<float> typical;
  for (const Feature& feature : features) {
    const auto fill = static_cast<float>(feature.fill);
    float& value = typical.emplace_back();
    if (feature.kind == FeatureKind::kNumber) {
      value = static_cast<float>(feature.Value(feature.fill));
    } else if (feature.kind == FeatureKind::kCategory) {
      value = feature.category == texts[feature.column];
    } else if (feature.kind == FeatureKind::kCategoryTable) {
      value = feature.table->Of(texts[feature.column], fill);
    } else if (feature.kind == FeatureKind::kCodeTable) {
      const auto number = numbers.emplace(feature.column, feature.table->codes().front()).first;
      value = feature.table->Of(number->second, fill);
    }
  }
  return typical;
}

absl::StatusOr<FeatureReader> FeatureReader::Create(std::span<const Feature> features,
                                                    std::span<const Column> columns) {
  absl::flat_hash_map<std::string_view, const Column*> by_name;
  for (const Column& column : columns) by_name.emplace(column.name, &column);
  absl::flat_hash_map<const Column*, absl::flat_hash_map<std::string_view, int64_t>> codes;
  FeatureReader reader;
  for (const Feature& feature : features) {
    const auto found = by_name.find(feature.column);
    if (found == by_name.end()) {
      return InvalidArgument("the model needs the column {}; add it to the file",
                             Quoted(feature.column));
    }
    const Column* column = found->second;
    const bool wants_text = feature.reads_text();
    if (wants_text != (column->type == ColumnType::kText)) {
      return InvalidArgument("the model needs {} in the column {}",
                             wants_text ? "categories" : "numbers", Quoted(feature.column));
    }
    if (feature.kind == FeatureKind::kCategory) codes[column].emplace(feature.category, -1);
    Source& source = reader.sources_.emplace_back(Source{&feature, column, -1});
    if (feature.kind != FeatureKind::kCategoryTable || feature.unseen_values != nullptr) continue;
    const auto fill = static_cast<float>(feature.fill);
    for (const std::string& value : column->values)
      source.by_code.push_back(feature.table->Of(value, fill));
    source.by_code.push_back(feature.table->Of("", fill));
  }
  for (auto& [column, wanted] : codes) {
    for (size_t code = 0; code < column->values.size(); ++code) {
      if (const auto it = wanted.find(column->values[code]); it != wanted.end()) it->second = code;
    }
  }
  for (Source& source : reader.sources_) {
    if (source.feature->kind == FeatureKind::kCategory) {
      source.code = codes[source.column][source.feature->category];
    }
  }
  return reader;
}

void FeatureReader::ReadFeature(size_t index, std::span<const uint32_t> rows, float* out,
                                size_t stride) const {
  const auto& [feature, column, code, by_code] = sources_[index];
  const auto write = [&](auto value_of) {
    for (size_t place = 0; place < rows.size(); ++place)
      out[place * stride] = static_cast<float>(value_of(rows[place]));
  };
  if (feature->unseen_values != nullptr)
    return write([values = feature->unseen_values->data()](uint32_t row) { return values[row]; });
  switch (feature->kind) {
    case FeatureKind::kCategoryTable:
      return write([codes = column->codes.data(), values = std::span(by_code)](uint32_t row) {
        return values[std::min<size_t>(codes[row], values.size() - 1)];
      });
    case FeatureKind::kCodeTable:
      return write(
          [of = feature, in = column](uint32_t row) { return of->Value(in->number(row)); });
    case FeatureKind::kNumber:
      if (feature->log_width == 0 && !column->singles.empty()) {
        // With copies of all that it reads, the compiler keeps the loop free of loads and calls.
        return write([cells = column->singles.data(), fill = feature->fill,
                      center = feature->center, scale = feature->scale,
                      clip = feature->clip](uint32_t row) {
          return Scaled(std::isnan(cells[row]) ? fill : cells[row], center, scale, clip);
        });
      }
      return write(
          [of = feature, in = column](uint32_t row) { return of->Value(in->number(row)); });
    case FeatureKind::kMissing:
      return write([in = column](uint32_t row) { return std::isnan(in->number(row)); });
    case FeatureKind::kCategory:
      return write([codes = column->codes.data(), wanted = code](uint32_t row) {
        return codes[row] == wanted;
      });
  }
}

void FeatureReader::Read(std::span<const uint32_t> all_rows, float* out) const {
  // The output of one batch stays in the cache while each column takes its turn.
  const size_t batch = std::clamp<size_t>(65'536 / (width() + 1), 32, 1024);
  for (size_t first = 0; first < all_rows.size(); first += batch) {
    const auto rows = all_rows.subspan(first, std::min(batch, all_rows.size() - first));
    for (size_t index = 0; index < width(); ++index)
      ReadFeature(index, rows, out + first * width() + index, width());
  }
}

absl::StatusOr<FeatureMatrix> ReadFeatures(std::span<const Feature> features,
                                           std::span<const Column> columns,
                                           std::span<const uint32_t> rows, Work& work) {
  RB_ASSIGN_OR_RETURN(const FeatureReader reader, FeatureReader::Create(features, columns));
  RB_ASSIGN_OR_RETURN(FeatureMatrix matrix,
                      FeatureMatrix::Create(rows.size(), reader.width(), work));
  RB_RETURN_IF_ERROR(InterruptibleRanges(
      rows.size(), RowsPerTask(4 * reader.width()), work, [&](size_t begin, size_t end) {
        reader.Read(rows.subspan(begin, end - begin), matrix.row(begin));
      }));
  return matrix;
}

}  // namespace rankbound
