#include "server/report/validation_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "server/report/background.h"
#include "server/report/comparison_report.h"
#include "server/report/drift_report.h"
#include "server/report/evaluation_report.h"
#include "server/report/figures.h"
#include "server/report/findings.h"
#include "server/report/methods.h"

namespace rankbound::server {
namespace {

constexpr char kVerdictTableCaption[] =
    "A verdict rests on the one-sided bounds beside it. A figure without a gate has a two-sided "
    "interval.";

std::string VerdictInCapitals(v1::Verdict verdict) {
  return verdict == v1::VERDICT_UNSPECIFIED ? "no gate"
                                            : absl::AsciiStrToUpper(VerdictWord(verdict));
}

std::string TitleOfCheck(const v1::ValidateResponse& response, int index) {
  return fmt::format("{}. {}", index + 1, OnOneLine(response.checks(index).name()));
}

std::string DecidingBoundText(const v1::Figure& figure) {
  if (!figure.has_guaranteed()) return figure.id().empty() ? "" : "no guarantee";
  const int decimals = DecimalsOf(figure);
  if (!figure.has_gate()) return RangeText(figure.guaranteed(), decimals);
  const v1::Gate& gate = figure.gate();
  v1::Bound both = gate.from_below();
  both.set_upper(gate.from_above().upper());
  if (figure.verdict() == v1::VERDICT_INCONCLUSIVE || gate.has_ceiling())
    return RangeText(both, decimals);
  return (figure.verdict() == v1::VERDICT_PASS) != gate.is_ceiling()
             ? "at least " + RoundedDown(both.lower(), decimals)
             : "at most " + RoundedUp(both.upper(), decimals);
}

v1::TextTable VerdictTable(const v1::ValidateResponse& response) {
  TextRows rows = {{"Check", "Figure", "Value", "Guaranteed", "Limit", "Verdict"}};
  std::vector<v1::Tone> tones;
  for (int index = 0; index < response.checks_size(); ++index) {
    std::string check = TitleOfCheck(response, index);
    for (const auto& [title, figure] : HeadlineFiguresOf(response.checks(index))) {
      rows.push_back({std::exchange(check, ""), title,
                      figure.id().empty() ? "" : Rounded(figure.value(), DecimalsOf(figure)),
                      DecidingBoundText(figure), figure.has_gate() ? LimitText(figure.gate()) : "",
                      VerdictInCapitals(figure.verdict())});
      tones.push_back(ToneOf(figure.verdict()));
    }
  }
  v1::TextTable table = HeadedTable(WithoutEmptyColumns(rows));
  for (int row = 0; row < table.rows_size(); ++row) table.mutable_rows(row)->set_tone(tones[row]);
  return table;
}

// The verdict on the whole plan, and what the confidence covers.
std::string OverallVerdictText(const v1::ValidateResponse& response) {
  const std::string confidence = Percent(response.confidence());
  const auto count_of = [&](v1::Verdict verdict) {
    return std::ranges::count(response.checks(), verdict, &v1::CheckResult::verdict);
  };
  if (response.verdict() == v1::VERDICT_UNSPECIFIED) {
    return fmt::format(
        "No check has a gate, so there is no verdict. Each interval has {} confidence or more on "
        "its own.",
        confidence);
  }
  const std::string tally = fmt::format(
      "{}. Of {} with a gate, {} passed, {} failed and {} could not be settled.",
      VerdictInCapitals(response.verdict()),
      CountText(response.checks_size() - count_of(v1::VERDICT_UNSPECIFIED), "check"),
      count_of(v1::VERDICT_PASS), count_of(v1::VERDICT_FAIL), count_of(v1::VERDICT_INCONCLUSIVE));
  if (response.joint()) {
    return fmt::format(
        "{}\nThe {} confidence covers all gates together: it is the confidence that no check's "
        "verdict is wrong. Each check therefore runs at a higher confidence.",
        tally, confidence);
  }
  return fmt::format(
      "{}\nThe {} confidence covers each gate on its own, not all of them together. To cover them "
      "together, write \"joint: true\" in the plan.",
      tally, confidence);
}

// Every evaluation starts with the AUC and a few figures of its curve, whatever it is about. This
// lets the first check on a scorer state them, and leaves them out of the later ones.
class StatedFigures {
 public:
  std::string NewSummary(const v1::CheckResult& check) {
    std::string summary = VisitResult(check, [](const auto& result) { return result.summary(); });
    if (!check.has_evaluation()) return summary;
    std::vector<std::string> lines = absl::StrSplit(summary, '\n');
    std::erase_if(lines, [&](const std::string& line) {
      const auto is_stated_by_line = [&](const v1::Figure& figure) {
        return line.starts_with(TitleOf(figure));
      };
      return std::ranges::any_of(check.evaluation().figures(), is_stated_by_line) &&
             !IsNew(check.evaluation(), {line});
    });
    return lines.empty() ? summary : absl::StrJoin(lines, "\n");
  }

  // A figure with a gate is stated again.
  Page::Rows NewRows(const v1::EvaluateResponse& evaluation) {
    const Page::Rows all = FigureTable(evaluation);
    Page::Rows rows = {all[0]};
    for (int row = 1; row < std::ssize(all); ++row) {
      const bool has_gate =
          row <= evaluation.figures_size() && evaluation.figures(row - 1).has_gate();
      if (IsNew(evaluation, all[row]) || has_gate) rows.push_back(all[row]);
    }
    return rows;
  }

 private:
  bool IsNew(const v1::EvaluateResponse& evaluation, std::vector<std::string> texts) {
    const v1::InputSummary& input = evaluation.input();
    texts.push_back(input.source());
    texts.insert(texts.end(), input.scores().begin(), input.scores().end());
    return stated_.insert(std::move(texts)).second;
  }

  std::set<std::vector<std::string>> stated_;
};

void AddFirstPage(const v1::ValidateResponse& response, const google::protobuf::Timestamp& now,
                  Page& page) {
  const std::string time = TimeAsText(now);
  const std::string day = time.substr(0, time.find(' '));
  page.Byline(response.author().empty() ? day : response.author() + ", " + day);
  page.Lead(OverallVerdictText(response), ToneOf(response.verdict()));
  page.TonedTable(VerdictTable(response));
  page.Paragraph(response.verdict() == v1::VERDICT_UNSPECIFIED ? "" : kVerdictTableCaption);
  page.List("Findings", Sentences(response.findings()));
  page.Warnings(Sentences(response.warnings()));
}

}  // namespace

std::string SummaryOf(const v1::ValidateResponse& response) {
  std::string text = OverallVerdictText(response);
  for (int index = 0; index < response.checks_size(); ++index) {
    for (const auto& [title, figure] : GatedFiguresOf(response.checks(index))) {
      if (figure.verdict() == v1::VERDICT_PASS) continue;
      text +=
          fmt::format("\nCheck {}: {} is {} on these rows, and must be {}. The verdict is \"{}\".",
                      index + 1, OnOneLine(title), Rounded(figure.value(), DecimalsOf(figure)),
                      LimitText(figure.gate()), VerdictWord(figure.verdict()));
    }
  }
  for (const std::string& finding : response.findings()) text += "\n" + finding;
  if (response.warnings().empty()) return text;
  return fmt::format("{}\nThe checks gave {}.", text,
                     CountText(response.warnings_size(), "warning"));
}

std::string DetailsOf(const v1::ValidateResponse& response) {
  std::string text = "\n" + TableAsText(VerdictTable(response), "  ");
  if (response.verdict() != v1::VERDICT_UNSPECIFIED)
    text += fmt::format("  {}\n", kVerdictTableCaption);
  StatedFigures stated;
  for (int index = 0; index < response.checks_size(); ++index) {
    text += fmt::format(
        "\n{}\n  {}\n", TitleOfCheck(response, index),
        absl::StrReplaceAll(stated.NewSummary(response.checks(index)), {{"\n", "\n  "}}));
  }
  return text;
}

std::string ReportOf(const v1::ValidateResponse& response, const google::protobuf::Timestamp& now) {
  Page page(response.title());
  AddFirstPage(response, now, page);
  page.Section("Comments", [&] { page.Comments(Sentences(response.comments())); });
  StatedFigures stated;
  std::vector<Background> backgrounds;
  for (int index = 0; index < response.checks_size(); ++index) {
    const v1::CheckResult& check = response.checks(index);
    page.Part(TitleOfCheck(response, index));
    page.Lead(stated.NewSummary(check), ToneOf(check.verdict()));
    page.Comments(Sentences(check.comments()));
    if (check.has_evaluation()) {
      page.Table(stated.NewRows(check.evaluation()));
      page.Table(OtherIntervalTable(check.evaluation()));
    }
    VisitResult(check, [&](const auto& result) {
      AddAskedSections(result, page);
      backgrounds.push_back(BackgroundOf(result));
    });
  }
  page.Part("");
  AddSharedBackground(backgrounds, page);
  std::set<std::string> methods;
  CollectMethods(response, methods);
  AddMethodSection(methods, page);
  page.SignOff(Sentences(response.sign_off()));
  return std::move(page).Finish(now);
}

}  // namespace rankbound::server
