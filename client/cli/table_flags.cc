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
  command.Field(
      "--drop-missing", options, "drop_missing",
      "Drop and count the rows that lack a required cell, rather than stop at the first.");
  command.Field("--where COL=VALUE", options, "where",
                "Read only the rows that have this value in this column. It may be repeated.");
  command.Field("--spellings join|keep", options, "spellings",
                "Read segments, samples and subjects such as Red and red as one value, or as two.");
  command.Field("--missing-value WORD", options, "missing_values",
                "Read this word as a missing cell too, such as -999. It may be repeated.");
  command.Field("--category COL", options, "category_columns",
                "Read this feature as categories, even if it holds numbers. It may be repeated.");
  command.Field("--label-map FROM=TO", options, "label_map",
                "Read the label FROM as TO. It may be repeated.");
  command.Field("--time-format FORMAT", options, "time_format",
                "Read dates and times as day-first, month-first, seconds, milliseconds or "
                "spreadsheet, or by a pattern such as %d/%m/%Y.");
  command.Field(
      "--delimiter CHAR", options, "delimiter",
      "Split cells at this character. You can also write comma, semicolon, tab, bar or space.");
  command.Field("--decimal point|comma", options, "decimal",
                "Say which decimal mark the numbers use.");
  command.Option(
      "--header yes|no", [&options](const std::string& text) { return SetHeader(text, options); },
      "Say whether the first row names the columns.");
  command.Field("--skip-lines N", options, "skip_lines", "Skip this many lines above the table.");
  command.Field("--input-format csv|json|libsvm", options, "format",
                "Read the text in this format. By default it is worked out from the content.");
  command.Option(
      "--encoding NAME", [&options](const std::string& text) { return SetEncoding(text, options); },
      "Read the text as utf-8, utf-16le, utf-16be or windows-1252.");
  command.NameField("header", "--header yes|no");
  command.NameField("encoding", "--encoding NAME");
}

void AddDesignFlags(Command& command, google::protobuf::Message& request) {
  const auto add = [&](const std::string& usage, const char* field, const char* help) {
    command.Field(usage, request, field, help);
  };
  add("--weigh-equally rows|subjects", "weigh_equally",
      "With subjects, count each row once (the default) or each subject once.");
  add("--max-subject-rows N", "max_subject_rows",
      "State the most rows that any subject could have had. The bound is then about the whole "
      "population, and not only about subjects of the sizes in this sample.");
  add("--max-positive-subject-rows N", "max_positive_subject_rows",
      "State the most positive rows that any subject could have had, if that is fewer.");
  add("--independent-rows", "independent_rows",
      "Say that rows which share an id or look like copies are separate observations.");
  add("--weight COL", "weight", "Read sampling weights from this column.");
  add("--max-weight W", "max_weight",
      "State the largest weight that any row could have had. A guarantee with weights needs this "
      "or "
      "--sampled-by-class.");
  add("--max-positive-weight W", "max_positive_weight",
      "State the largest weight that a positive row could have had, if that differs.");
  add("--sampled-by-class", "sampled_by_class",
      "Say that a row's chance of being kept depended on its class alone.");
}

}  // namespace rankbound::cli
