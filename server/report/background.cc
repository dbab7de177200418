#include "server/report/background.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "server/report/check_index.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

void AddSharedCurves(const std::vector<Background>& of_checks, Page& page) {
  CheckIndex drawn;
  std::vector<CaptionedPlot> curves;
  for (int check = 0; check < std::ssize(of_checks); ++check) {
    for (const CaptionedPlot& curve : of_checks[check].curves) {
      if (drawn.Add(ToHtml(curve.plot) + curve.caption, check)) curves.push_back(curve);
    }
  }
  for (size_t index = 0; index < curves.size(); ++index) {
    curves[index].caption.insert(0, Capitalized(ChecksText(drawn.entries()[index].checks)) + ". ");
  }
  page.Section("Curves", [&] { page.Figures(curves); });
}

void AddSharedSentences(const std::string& heading, const std::vector<Background>& of_checks,
                        std::vector<std::string> Background::* sentences, Page& page) {
  CheckIndex index;
  for (int check = 0; check < std::ssize(of_checks); ++check) {
    for (const std::string& sentence : of_checks[check].*sentences) index.Add(sentence, check);
  }
  std::vector<std::string> items;
  for (const auto& [sentence, checks] : index.entries()) {
    items.push_back(checks.size() == of_checks.size()
                        ? sentence
                        : fmt::format("{} ({})", sentence, Capitalized(ChecksText(checks))));
  }
  page.List(heading, items);
}

// One table for a file. Where the checks that read it differ, it gives the values of each.
void AddSharedInput(const CheckIndex::Entry& file, const std::vector<Background>& of_checks,
                    Page& page) {
  TextRows facts = InputFacts({}, "");
  std::vector<CheckIndex> values(facts.size());
  for (const int check : file.checks) {
    for (const Background::Input& input : of_checks[check].inputs) {
      if (input.facts[0][1] != file.text) continue;
      for (size_t row = 0; row < facts.size(); ++row) {
        if (!input.facts[row][1].empty()) values[row].Add(input.facts[row][1], check);
      }
    }
  }
  for (size_t row = 0; row < facts.size(); ++row) {
    std::vector<std::string> texts;
    for (const auto& [value, checks] : values[row].entries()) {
      texts.push_back(checks == file.checks ? value
                                            : fmt::format("{} ({})", value, ChecksText(checks)));
    }
    facts[row][1] = fmt::to_string(fmt::join(texts, "; "));
  }
  page.Heading("Input of " + ChecksText(file.checks));
  page.Facts(facts);
}

}  // namespace

TextRows InputFacts(const v1::InputSummary& input, const std::string& rows) {
  const auto unless_zero = [](int64_t count) { return count > 0 ? WithCommas(count) : ""; };
  const auto listed = [](const auto& names) { return fmt::to_string(fmt::join(names, ", ")); };
  std::string direction = input.scores().empty() ? ""
                          : input.lower_is_positive()
                              ? "A lower score stands for the positive class"
                              : "A higher score stands for the positive class";
  if (!input.lower_is_positive() && !input.lower_is_positive_for().empty()) {
    direction += ", but a lower one does for " + listed(input.lower_is_positive_for());
  }
  const bool is_joined = !input.label_source().empty();
  const bool has_times = !input.event_time_column().empty();
  return {{"File", input.source()},
          {"Only rows with", listed(input.where())},
          {"Rows", rows},
          {"Rows dropped", unless_zero(input.dropped_rows())},
          {"File of labels", input.label_source()},
          {"Rows without a label",
           is_joined ? WithCommas(input.unmatched_rows()) : unless_zero(input.unmatched_rows())},
          {"Labels without a row", is_joined ? WithCommas(input.unmatched_labels())
                                             : unless_zero(input.unmatched_labels())},
          {"Label", input.label()},
          {"Positive class", input.positive()},
          {"Event time column", input.event_time_column()},
          {"Horizon", input.has_horizon() ? Brief(input.horizon()) : ""},
          {"Censored rows", has_times ? WithCommas(input.censored_rows()) +
                                            (input.has_horizon() ? " before the horizon" : "")
                                      : ""},
          {"Score", listed(input.scores())},
          {"Grades", listed(input.grades())},
          {"Direction", direction},
          {"Count column", input.count_column()},
          {"Weight column", input.weight_column()},
          {"Subject column", input.subject_column()},
          {"Subjects", unless_zero(input.subject_count())},
          {"Fold column", input.fold_column()},
          {"Order of the folds",
           input.forward() ? "Each was scored by a model of earlier folds only" : ""},
          {"Group column", input.group_column()},
          {"Groups used", unless_zero(input.group_count())},
          {"Segments by", input.by()},
          {"Digest of the file", input.digest()}};
}

void AddBackground(const Background& background, Page& page) {
  page.Section("Curves", [&] { page.Figures(background.curves); });
  page.List("What the guarantee assumes", background.assumptions);
  page.List("Notes", background.notes);
  for (const auto& [heading, facts] : background.inputs) {
    page.Heading(heading);
    page.Facts(facts);
  }
}

void AddSharedBackground(const std::vector<Background>& of_checks, Page& page) {
  AddSharedCurves(of_checks, page);
  AddSharedSentences("What the guarantees assume", of_checks, &Background::assumptions, page);
  AddSharedSentences("Notes", of_checks, &Background::notes, page);
  CheckIndex files;
  for (int check = 0; check < std::ssize(of_checks); ++check) {
    for (const Background::Input& input : of_checks[check].inputs)
      files.Add(input.facts[0][1], check);
  }
  for (const CheckIndex::Entry& file : files.entries()) AddSharedInput(file, of_checks, page);
}

}  // namespace rankbound::server
