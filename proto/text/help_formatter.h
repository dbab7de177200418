#ifndef RANKBOUND_PROTO_TEXT_HELP_FORMATTER_H_
#define RANKBOUND_PROTO_TEXT_HELP_FORMATTER_H_

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

namespace rankbound {

// Lays out the --help of both programs: it wraps each flag's sentences, and ends with the examples.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(kTextColumn); }

  void AddExample(const CLI::App& command, const std::string& text) {
    for (const auto line : absl::StrSplit(text, '\n')) {
      examples_[&command] += "    " + std::string(line) + "\n";
    }
  }

  // For a text that takes time to find, and so is found only when it is printed.
  void DescribeLater(const CLI::Option& option, std::function<std::string()> describe) {
    describers_[&option] = std::move(describe);
  }

  std::string make_help(const CLI::App* command, std::string name,
                        CLI::AppFormatMode mode) const override {
    std::string help = CLI::Formatter::make_help(command, std::move(name), mode);
    const auto examples = examples_.find(command);
    if (examples == examples_.end()) return help;
    absl::StripTrailingAsciiWhitespace(&help);
    return help + "\n\nExamples:\n" + examples->second;
  }

  std::string make_option(const CLI::Option* option, bool is_positional) const override {
    std::string text;
    std::string line = "  " + make_option_name(option, is_positional);
    if (option->get_items_expected_max() > 0 && !option->get_type_name().empty()) {
      line += " " + option->get_type_name();
    }
    const auto later = describers_.find(option);
    std::vector<std::string> words = absl::StrSplit(
        later == describers_.end() ? option->get_description() : later->second(), ' ');
    if (!option->get_envname().empty()) words.push_back("[" + option->get_envname() + "]");
    bool is_full = line.size() + 2 > kTextColumn;
    for (const std::string& word : words) {
      if (is_full || line.size() + 1 + word.size() > kPageWidth) {
        text += std::exchange(line, "") + "\n";
      }
      is_full = false;
      line.resize(std::max(line.size() + 1, kTextColumn), ' ');
      line += word;
    }
    return text + line + "\n";
  }

 private:
  static constexpr size_t kTextColumn = 32;
  static constexpr size_t kPageWidth = 100;

  std::map<const CLI::App*, std::string> examples_;
  std::map<const CLI::Option*, std::function<std::string()>> describers_;
};

}  // namespace rankbound

#endif  // RANKBOUND_PROTO_TEXT_HELP_FORMATTER_H_
