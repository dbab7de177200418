#include "server/app/table/table_input.h"

#include <array>
#include <cctype>

#include "core/base/status.h"
#include "core/table/times.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/common/collection.h"
#include "server/columnar/columnar_file.h"

namespace rankbound::server {
namespace {

absl::StatusOr<char> DelimiterOf(const std::string& text) {
  if (text == "tab" || text == "\\t" || text == "\t") return '\t';
  if (text == "comma") return ',';
  if (text == "semicolon") return ';';
  if (text == "bar") return '|';
  if (text == "space") return ' ';
  const auto first = static_cast<unsigned char>(text.front());
  if (text.size() > 1 || first >= 0x80 || std::isalnum(first) ||
      text.find_first_of("\"\r\n") != std::string::npos) {
    return InvalidArgument(
        "`delimiter` must be one ASCII sign, or comma, semicolon, tab, bar or space; it is {}",
        Quoted(text));
  }
  return text.front();
}

absl::StatusOr<std::vector<std::pair<std::string, std::string>>> LabelMapOf(
    const v1::TableOptions& options) {
  constexpr int kMostEntries = 1000;
  if (options.label_map_size() > kMostEntries)
    return InvalidArgument("`label_map` takes at most {} entries", kMostEntries);
  std::vector<std::pair<std::string, std::string>> map;
  for (const std::string& entry : options.label_map()) {
    // A label such as "<=50K" has the sign in it, but seldom after anything else than < or >.
    size_t sign = entry.find('=', 1);
    while (sign != std::string::npos && (entry[sign - 1] == '<' || entry[sign - 1] == '>'))
      sign = entry.find('=', sign + 1);
    if (sign == std::string::npos)
      return InvalidArgument("`label_map` has {}, but takes FROM=TO, such as Charged Off=bad",
                             Quoted(entry));
    if (entry.find('=', entry.find(',', sign)) != std::string::npos) {
      return InvalidArgument(
          "`label_map` has {}, which looks like several entries; give each FROM=TO by itself",
          Quoted(entry));
    }
    map.emplace_back(entry.substr(0, sign), entry.substr(sign + 1));
  }
  return map;
}

absl::StatusOr<std::vector<std::pair<std::string, std::string>>> ConditionsOf(
    const v1::TableOptions& options) {
  constexpr int kMostConditions = 100;
  if (options.where_size() > kMostConditions)
    return InvalidArgument("`where` takes at most {} entries", kMostConditions);
  std::vector<std::pair<std::string, std::string>> conditions;
  for (const std::string& entry : options.where()) {
    const size_t sign = entry.find('=');
    if (sign == std::string::npos || sign == 0)
      return InvalidArgument("`where` has {}, but takes COL=VALUE, such as split=test",
                             Quoted(entry));
    conditions.emplace_back(entry.substr(0, sign), entry.substr(sign + 1));
  }
  return conditions;
}

// `choices` are in the order of the proto's values, from 1.
template <typename T, size_t kCount>
absl::StatusOr<std::optional<T>> ChoiceOf(int value, const char* field,
                                          const std::array<T, kCount>& choices) {
  if (value == 0) return std::optional<T>();
  if (value > 0 && value <= std::ssize(choices)) return std::optional(choices[value - 1]);
  return InvalidArgument("table.options.{} has the unknown value {}", field, value);
}

absl::StatusOr<TableOptions> FromProto(const v1::TableOptions& options) {
  constexpr int kMostMissingValues = 1000;
  if (options.missing_values_size() > kMostMissingValues) {
    return InvalidArgument("`missing_values` takes at most {} words", kMostMissingValues);
  }
  TableOptions result{
      .drop_missing = options.drop_missing(),
      .missing_values = {options.missing_values().begin(), options.missing_values().end()},
      .category_columns = {options.category_columns().begin(), options.category_columns().end()}};
  RB_ASSIGN_OR_RETURN(result.label_map, LabelMapOf(options));
  RB_ASSIGN_OR_RETURN(result.where, ConditionsOf(options));
  RB_ASSIGN_OR_RETURN(result.joins_spellings,
                      ChoiceOf(options.spellings(), "spellings", std::array{true, false}));
  RB_RETURN_IF_ERROR(CheckTimeFormat(options.time_format()));
  result.time_format = options.time_format();
  result.read_columnar = ColumnarReader();
  RB_ASSIGN_OR_RETURN(result.format, ChoiceOf(options.format(), "format",
                                              std::array{TableFormat::kCsv, TableFormat::kJson,
                                                         TableFormat::kLibsvm}));
  RB_ASSIGN_OR_RETURN(result.encoding,
                      ChoiceOf(options.encoding(), "encoding",
                               std::array{TextEncoding::kUtf8, TextEncoding::kUtf16Le,
                                          TextEncoding::kUtf16Be, TextEncoding::kWindows1252}));
  RB_ASSIGN_OR_RETURN(
      result.decimal,
      ChoiceOf(options.decimal(), "decimal", std::array{DecimalMark::kPoint, DecimalMark::kComma}));
  if (!options.delimiter().empty()) {
    RB_ASSIGN_OR_RETURN(result.delimiter, DelimiterOf(options.delimiter()));
  }
  if (options.has_header()) result.has_header = options.header();
  if (options.has_skip_lines()) result.skip_lines = options.skip_lines();
  return result;
}

}  // namespace

absl::StatusOr<TableOptions> OptionsOf(const v1::TableInput& input, const Backend& backend) {
  v1::TableOptions merged;
  if (!input.dataset().empty()) {
    RB_ASSIGN_OR_RETURN(
        const v1::Dataset dataset,
        Collection<v1::Dataset>(backend.resources, "datasets").Get(input.dataset()));
    merged = dataset.options();
  }
  merged.MergeFrom(input.options());
  return FromProto(merged);
}

v1::TableInput ReadLike(const v1::TableInput& first, const v1::TableInput& second) {
  v1::TableInput input;
  input.set_dataset(second.dataset());
  input.set_file_name(second.file_name());
  *input.mutable_options() = first.options();
  input.mutable_options()->MergeFrom(second.options());
  return input;
}

absl::Status VisitBytes(const v1::TableInput& input, const Backend& backend, ByteVisitor visit) {
  if (input.dataset().empty()) return visit(input.data());
  if (!input.data().empty()) {
    return InvalidArgument("the table has both data and a dataset; send one of them");
  }
  const Collection<v1::Dataset> datasets(backend.resources, "datasets");
  RB_ASSIGN_OR_RETURN(const v1::Dataset dataset, datasets.Get(input.dataset()));
  return datasets.ReadContent(dataset.name(), visit, dataset.digest());
}

}  // namespace rankbound::server
