#include "client/cli/table_flags.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace rankbound::cli {
namespace {

absl::Status SetEncoding(const std::string& text, v1::TableOptions& options) {
  std::string name = absl::StrReplaceAll(absl::AsciiStrToUpper(text), {{"-", ""}, {"_", ""}});
  if (name == "CP1252" || name == "LATIN1" || name == "ISO88591") name = "WINDOWS1252";
  v1::TextEncoding encoding{};
  if (!v1::TextEncoding_Parse("TEXT_ENCODING_" + name, &encoding)) {
    return absl::InvalidArgumentError("expected one of utf-8, utf-16le, utf-16be, windows-1252");
  }
  options.set_encoding(encoding);
  return absl::OkStatus();
}

absl::Status SetHeader(const std::string& text, v1::TableOptions& options) {
  const bool is_yes = text == "yes" || text == "true";
  if (!is_yes && text != "no" && text != "false") {
    return absl::InvalidArgumentError("expected yes or no");
  }
  options.set_header(is_yes);
  return absl::OkStatus();
}

}  // namespace

void AddTableFlags(Command& command, v1::TableOptions& options) {
  command.Group("Reading the table");
  command.Field("--drop-missing", options, "drop_missing");
  command.Field("--where COL=VALUE", options, "where");
  command.Field("--spellings join|keep", options, "spellings");
  command.Field("--missing-value WORD", options, "missing_values");
  command.Field("--category COL", options, "category_columns");
  command.Field("--label-map FROM=TO", options, "label_map");
  command.Field("--time-format FORMAT", options, "time_format");
  command.Field("--delimiter CHAR", options, "delimiter");
  command.Field("--decimal point|comma", options, "decimal");
  command.Option("--header yes|no",
                 [&options](const std::string& text) { return SetHeader(text, options); },
                 {options, "header"});
  command.Field("--skip-lines N", options, "skip_lines");
  command.Field("--input-format csv|json|libsvm", options, "format");
  command.Option("--encoding NAME",
                 [&options](const std::string& text) { return SetEncoding(text, options); },
                 {options, "encoding"});
}

void AddDesignFlags(Command& command, google::protobuf::Message& request) {
  command.Field("--weigh-equally rows|subjects", request, "weigh_equally");
  command.Field("--max-subject-rows N", request, "max_subject_rows");
  command.Field("--max-positive-subject-rows N", request, "max_positive_subject_rows");
  command.Field("--independent-rows", request, "independent_rows");
  command.Field("--weight COL", request, "weight");
  command.Field("--max-weight W", request, "max_weight");
  command.Field("--max-positive-weight W", request, "max_positive_weight");
  command.Field("--sampled-by-class", request, "sampled_by_class");
}

}  // namespace rankbound::cli
