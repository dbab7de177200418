#include "core/table/formats/json_row.h"

#include <simdjson.h>

#include "core/table/columns/profile.h"
#include "core/table/errors.h"
#include "core/table/text.h"

namespace rankbound {

class JsonRowReader::Walker {
 public:
  explicit Walker(const TableLimits& limits) : limits_(limits) {}

  absl::Status Read(std::string_view object, OnCell on_cell) {
    text_ = ToUtf8(object);
    text_.reserve(text_.size() + simdjson::SIMDJSON_PADDING);
    path_.clear();
    simdjson::ondemand::document document;
    simdjson::ondemand::value root;
    RB_RETURN_IF_ERROR(
        Checked(parser_.iterate(text_.data(), text_.size(), text_.capacity()).get(document)));
    RB_RETURN_IF_ERROR(Checked(document.get_value().get(root)));
    return Visit(root, on_cell);
  }

 private:
  static absl::Status Checked(simdjson::error_code error) {
    if (error == simdjson::SUCCESS) return absl::OkStatus();
    return InvalidArgument("the row is not valid JSON: {}", simdjson::error_message(error));
  }

  absl::Status VisitChild(std::string_view name, simdjson::ondemand::value child, OnCell on_cell) {
    // Every cell below a key repeats it in its name.
    constexpr size_t kLongestPath = 1024;
    const size_t parent_size = path_.size();
    if (parent_size > 0) path_ += '.';
    path_ += name;
    if (path_.size() > kLongestPath) {
      return InvalidArgument("the key {} is longer than {} bytes", Quoted(path_), kLongestPath);
    }
    RB_RETURN_IF_ERROR(Visit(child, on_cell));
    path_.resize(parent_size);
    return absl::OkStatus();
  }

  absl::Status Visit(simdjson::ondemand::value value, OnCell on_cell) {
    std::string_view cell = value.raw_json_token();
    if (cell.starts_with('{')) {
      for (auto result : value.get_object()) {
        simdjson::ondemand::field field;
        std::string_view key;
        RB_RETURN_IF_ERROR(Checked(std::move(result).get(field)));
        RB_RETURN_IF_ERROR(Checked(field.unescaped_key().get(key)));
        RB_RETURN_IF_ERROR(VisitChild(key, field.value(), on_cell));
      }
      return absl::OkStatus();
    }
    if (cell.starts_with('[')) {
      size_t position = 0;
      for (auto result : value.get_array()) {
        simdjson::ondemand::value element;
        RB_RETURN_IF_ERROR(Checked(std::move(result).get(element)));
        RB_RETURN_IF_ERROR(VisitChild(std::to_string(++position), element, on_cell));
      }
      return absl::OkStatus();
    }
    if (cell.starts_with('"')) {
      RB_RETURN_IF_ERROR(Checked(value.get_string().get(cell)));
    } else if (cell = Trim(cell); cell == "null") {
      cell = {};
    } else if (cell.empty() || !(IsDigit(cell.front()) || cell == "NaN" || LooksLikeNumber(cell))) {
      // Python writes NaN and Infinity, which JSON lacks.
      return InvalidArgument("the row is not valid JSON: {} is no value", Quoted(cell));
    }
    if (static_cast<int64_t>(cell.size()) > limits_.max_cell_bytes) return CellTooLong(limits_);
    return on_cell(path_, cell);
  }

  const TableLimits& limits_;
  simdjson::ondemand::parser parser_;
  std::string text_;
  std::string path_;
};

JsonRowReader::JsonRowReader(const TableLimits& limits)
    : walker_(std::make_unique<Walker>(limits)) {}

JsonRowReader::~JsonRowReader() = default;

absl::Status JsonRowReader::Read(std::string_view object, OnCell on_cell) {
  return walker_->Read(object, on_cell);
}

}  // namespace rankbound
