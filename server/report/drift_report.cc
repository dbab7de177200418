#include "server/report/drift_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/drift/shift_test.h"
#include "core/table/text.h"
#include "server/report/figures.h"
#include "server/report/methods.h"
#include "server/report/phrases.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

constexpr size_t kColumnsInASentence = 3;
constexpr int kColumnsInText = 15;
constexpr int kColumnsInAPage = 40;

constexpr char kPsiCaption[] =
    "The population stability index (PSI) is approximate. It is usually read as small below 0.1 "
    "and "
    "as large above 0.25, but up to the value under \"By chance\" it may be sampling noise.";

std::string InPercent(double share) { return fmt::format("{:.1f}%", 100 * share); }
std::string PsiText(double psi) { return Rounded(psi, psi < 0.01 ? 4 : 3); }

bool IsBeyondChance(const v1::ColumnShift& column) {
  return column.reading() != v1::PSI_READING_WITHIN_CHANCE;
}

std::string ReadingWord(const v1::ColumnShift& column) {
  if (!IsBeyondChance(column)) return "within chance";
  if (column.reading() == v1::PSI_READING_SMALL) return "small";
  return column.reading() == v1::PSI_READING_MODERATE ? "moderate" : "large";
}

// "a", "a and b" or "a, b and c".
std::string InWords(std::span<const std::string> items) {
  if (items.size() == 1) return items[0];
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string TableRowsFixedText(const v1::Bound& bound) {
  return std::ranges::count(bound.assumption_ids(), assumption::kTableRowsFixed.id) > 0
             ? ", for subjects with the same numbers of rows as these,"
             : HeldFixedText(bound.assumption_ids());
}

std::string FindingSentences(const v1::DriftResponse& response) {
  const v1::Figure& auc = response.figures(0);
  const int decimals = DecimalsOf(auc);
  const std::string measured = fmt::format(
      "A ranker that was trained to tell their rows apart has an AUC of {} on held-out "
      "rows, where 0.5 is chance.",
      Rounded(auc.value(), decimals));
  if (!auc.has_guaranteed()) {
    return fmt::format(
        "The tables were compared without a guarantee. {} {}.{}", measured, auc.caveat(),
        auc.has_approximate()
            ? fmt::format(" With roughly {} confidence its true AUC is {} (approximate).",
                          Percent(auc.approximate().confidence()),
                          RangeText(auc.approximate(), decimals))
            : "");
  }
  const std::string bounded =
      fmt::format("With {} confidence its true AUC{} is between {} and {} (guaranteed)",
                  Percent(auc.guaranteed().confidence()), TableRowsFixedText(auc.guaranteed()),
                  RoundedDown(auc.lower(), decimals), RoundedUp(auc.upper(), decimals));
  if (!response.differs()) {
    return fmt::format(
        "No difference between the tables was shown. {} {}. That does not prove that nothing has "
        "shifted.",
        measured, bounded);
  }
  const double distance = 100 * response.figures(1).lower();
  return fmt::format(
      "The tables differ. {} {}, so at least {}% of one population would have to change to make it "
      "like the other (total variation).",
      measured, bounded, RoundedDown(distance, distance < 0.1 ? 3 : 1));
}

std::string DriftGateSentence(const v1::Figure& auc) {
  if (!auc.has_gate()) return "";
  const v1::Gate& gate = auc.gate();
  const std::string start = "\n" + absl::AsciiStrToUpper(VerdictWord(auc.verdict()));
  const std::string subject = "this ranker's true AUC" + TableRowsFixedText(gate.from_below());
  const std::string confidence = Percent(gate.from_below().confidence());
  const std::string lower = RoundedDown(gate.from_below().lower(), DecimalsOf(auc));
  const std::string upper = RoundedUp(gate.from_above().upper(), DecimalsOf(auc));
  if (auc.verdict() == v1::VERDICT_PASS) {
    return fmt::format(
        "{}: with {} confidence {} is at most {}. The one-sided upper bound is {}. Another ranker "
        "might tell the tables apart better.",
        start, confidence, subject, gate.threshold(), upper);
  }
  if (auc.verdict() == v1::VERDICT_FAIL) {
    return fmt::format("{}: with {} confidence {} is above {}. The one-sided lower bound is {}.",
                       start, confidence, subject, gate.threshold(), lower);
  }
  return fmt::format(
      "{}: these rows neither show nor rule out that {} is at most {}. The one-sided bounds are {} "
      "and {}.",
      start, subject, gate.threshold(), lower, upper);
}

std::string PairMember(const std::string& column, const std::string& category) {
  return Quoted(column) + (category.empty() ? "" : " being " + Quoted(category));
}

std::string PairSentence(const v1::PairShift& pair) {
  return fmt::format("The correlation of {} with {} went from about {:.2f} to {:.2f}.",
                     PairMember(pair.first(), pair.first_category()),
                     PairMember(pair.second(), pair.second_category()), pair.baseline_correlation(),
                     pair.correlation());
}

// Each has a space before it.
std::string ColumnSentences(const v1::DriftResponse& response) {
  std::vector<std::string> shifted;
  std::vector<const v1::ColumnShift*> relied_on;
  for (const v1::ColumnShift& column : response.columns()) {
    if (IsReliedOn(column)) relied_on.push_back(&column);
    if (IsBeyondChance(column)) {
      shifted.push_back(fmt::format("{} ({}, {})", Quoted(column.name()), PsiText(column.psi()),
                                    ReadingWord(column)));
    }
  }
  std::string text = " No column's PSI is beyond what chance would give.";
  if (!shifted.empty()) {
    text = fmt::format(
        " The PSI, which is approximate, is beyond chance for {} of {}{} {}.",
        WithCommas(shifted.size()), CountText(response.columns_size(), "column"),
        shifted.size() > kColumnsInASentence ? ", most of all for" : ":",
        InWords(std::span(shifted).first(std::min(shifted.size(), kColumnsInASentence))));
  }
  std::ranges::stable_sort(relied_on, std::greater<>(), &v1::ColumnShift::importance);
  std::vector<std::string> names;
  names.reserve(relied_on.size());
  for (const v1::ColumnShift* column : relied_on) names.push_back(Quoted(column->name()));
  if (!names.empty()) text += fmt::format(" The ranker relies most on {}.", InWords(names));
  if (!response.pairs().empty()) text += " " + PairSentence(response.pairs(0));
  return text;
}

const v1::Figure& DriftFigure(const v1::DriftResponse& response, std::string_view id) {
  return *std::ranges::find(response.figures(), id, &v1::Figure::id);
}

std::string ScoreAndGradeSentences(const v1::DriftResponse& response) {
  std::string text;
  if (response.has_score()) {
    text += fmt::format(" The PSI of the score {} is {} ({}).", Quoted(response.score().name()),
                        PsiText(response.score().psi()), ReadingWord(response.score()));
  }
  if (!response.has_grades()) return text;
  return text +
         fmt::format(
             " The Herfindahl index of the grades went from {} to {}, and the largest grade's "
             "share from {} to {}.",
             Rounded(DriftFigure(response, "baseline_herfindahl").value()),
             Rounded(DriftFigure(response, "herfindahl").value()),
             InPercent(DriftFigure(response, "baseline_largest_grade_share").value()),
             InPercent(DriftFigure(response, "largest_grade_share").value()));
}

// What was not compared, and what was found in the tables. Each has a space before it.
std::string ScopeSentences(const v1::DriftResponse& response) {
  std::string text;
  for (const auto& [reason, lead] : {
           std::pair{v1::LEFT_OUT_REASON_ID, "Left out as ids"},
           {v1::LEFT_OUT_REASON_TIME, "Left out as dates or periods"},
           {v1::LEFT_OUT_REASON_MARKS_THE_TABLE, "Left out for having one value in each table"},
           {v1::LEFT_OUT_REASON_ONLY_IN_TABLE, "Not compared, because the baseline lacks them"},
           {v1::LEFT_OUT_REASON_ONLY_IN_BASELINE,
            "Not compared, because only the baseline has them"},
           {v1::LEFT_OUT_REASON_TYPES_DIFFER, "Not compared, because their types differ"},
       }) {
    std::vector<std::string> names;
    for (const v1::LeftOutColumn& column : response.left_out()) {
      if (column.reason() == reason) names.push_back(column.name());
    }
    if (!names.empty()) text += fmt::format(" {}: {}.", lead, QuotedList(names));
  }
  const v1::InputSummary& newer = response.input();
  const v1::InputSummary& baseline = response.baseline_input();
  text += DroppedRowsText(newer.dropped_rows() + baseline.dropped_rows(),
                          newer.row_count() + baseline.row_count());
  for (const std::string& finding : newer.findings()) text += " " + finding;
  return text;
}

std::string AsALine(std::string sentences) {
  if (!sentences.empty()) sentences[0] = '\n';
  return sentences;
}

std::string SplitSentence(const v1::DriftResponse& response) {
  return fmt::format(
      "The table has {} and the baseline {}. The ranker was trained on {} of them and measured on "
      "{} "
      "others, with the seed {}.",
      CountText(response.input().row_count(), "row"),
      WithCommas(response.baseline_input().row_count()), WithCommas(response.training_rows()),
      WithCommas(response.holdout_rows()), response.seed());
}

Page::Rows ColumnShiftTable(const v1::DriftResponse& response, int most) {
  const bool has_importances = std::ranges::any_of(
      response.columns(), [](const v1::ColumnShift& column) { return column.importance() > 0; });
  Page::Rows rows = {
      {"Column", "PSI", "By chance", "Reading", "Use by the ranker", "Largest change"}};
  for (const v1::ColumnShift& column : response.columns()) {
    if (std::ssize(rows) > most && !IsReliedOn(column)) continue;
    const v1::ShiftBin& bin = column.largest_change();
    rows.push_back({column.name(), PsiText(column.psi()), PsiText(column.psi_by_chance()),
                    ReadingWord(column),
                    has_importances ? fmt::format("{:.0f}%", 100 * column.importance()) : "",
                    IsBeyondChance(column)
                        ? fmt::format("{}: from {} to {}", bin.name(),
                                      InPercent(bin.baseline_share()), InPercent(bin.share()))
                        : ""});
  }
  return rows;
}

std::string ColumnShiftCaption(const v1::DriftResponse& response, const Page::Rows& table) {
  const int64_t hidden = response.columns_size() + 1 - std::ssize(table);
  if (hidden == 0) return kPsiCaption;
  return fmt::format("This omits the {} that shifted least. {}", CountText(hidden, "column"),
                     kPsiCaption);
}

bool ShowsScoreApart(const v1::DriftResponse& response) {
  return response.has_score() && response.score().name() != response.grades().name();
}

Page::Rows ShiftBinTable(const v1::ColumnShift& column) {
  if (column.bins().empty()) return {};
  Page::Rows rows = {{column.name(), "Baseline", "Table", "Change in percentage points"}};
  for (const v1::ShiftBin& bin : column.bins()) {
    rows.push_back(
        {bin.name(), InPercent(bin.baseline_share()), InPercent(bin.share()),
         fmt::format("{:+.1f}",
                     std::round(1000 * (bin.share() - bin.baseline_share())) / 10 + 0.0)});
  }
  return rows;
}

Page::Rows ConcentrationTable(const v1::DriftResponse& response) {
  if (!response.has_grades()) return {};
  Page::Rows rows = {{"Concentration", "Value", "Guaranteed range", "Approximate range"}};
  for (const char* id : {"baseline_herfindahl", "herfindahl", "baseline_largest_grade_share",
                         "largest_grade_share"}) {
    const v1::Figure& figure = DriftFigure(response, id);
    rows.push_back({TitleOf(figure), Rounded(figure.value()), RangeText(figure.guaranteed(), 3),
                    RangeText(figure.approximate(), 3)});
  }
  return rows;
}

void AddDrift(const v1::DriftResponse& response, Page& page) {
  const bool calls_for_a_look = response.differs() && !response.has_gate();
  page.Lead(response.summary(), calls_for_a_look ? v1::TONE_UNSURE : ToneOf(response.verdict()));
  page.Warnings(Sentences(response.warnings()));
  AddAskedSections(response, page);
  AddBackground(BackgroundOf(response), page);
}

}  // namespace

std::vector<std::string> NotesOn(const v1::DriftResponse& response) {
  std::vector<std::string> notes;
  const v1::Bound& bound = response.guaranteed();
  if (!response.differs() && bound.upper() - bound.lower() > 0.2)
    notes.emplace_back("With so few rows or subjects, only a large shift could have been shown.");
  for (int place = 1; place < response.pairs_size(); ++place)
    notes.push_back(PairSentence(response.pairs(place)));
  return notes;
}

std::string SummaryOf(const v1::DriftResponse& response) {
  return FindingSentences(response) + DriftGateSentence(response.figures(0)) +
         AsALine(ColumnSentences(response) + ScoreAndGradeSentences(response)) +
         AsALine(ScopeSentences(response));
}

std::string DetailsOf(const v1::DriftResponse& response) {
  const Page::Rows columns = ColumnShiftTable(response, kColumnsInText);
  return SplitSentence(response) + "\n" + TextTable(IntervalList(response.figures(0)).rows()) +
         TextTable(columns) + "  " + ColumnShiftCaption(response, columns) + "\n" +
         (ShowsScoreApart(response) ? TextTable(ShiftBinTable(response.score())) : "") +
         TextTable(ShiftBinTable(response.grades())) + TextTable(ConcentrationTable(response)) +
         TextRemarks(Sentences(response.notes()), Sentences(response.guaranteed().assumptions()));
}

void AddAskedSections(const v1::DriftResponse& response, Page& page) {
  page.Section("The ranker's AUC", [&] {
    const v1::Figure& auc = response.figures(0);
    IntervalList intervals(auc);
    if (intervals.rows().empty()) return page.Paragraph(SplitSentence(response));
    intervals.plot().axis_title = "AUC for telling the tables apart";
    intervals.plot().reference = ThresholdOf(auc).value_or(0.5);
    if (!auc.has_gate()) intervals.plot().reference_name = "chance at";
    page.Figure(intervals.plot(), SplitSentence(response));
  });
  page.Section("Columns", [&] {
    const Page::Rows columns = ColumnShiftTable(response, kColumnsInAPage);
    page.Table(columns);
    page.Paragraph(ColumnShiftCaption(response, columns));
  });
  if (ShowsScoreApart(response))
    page.Section("The score", [&] { page.Table(ShiftBinTable(response.score())); });
  if (!response.has_grades()) return;
  page.Section("The grades", [&] {
    page.Table(ShiftBinTable(response.grades()));
    page.Table(ConcentrationTable(response));
  });
}

Background BackgroundOf(const v1::DriftResponse& response) {
  const auto facts_of = [](const v1::InputSummary& input) {
    return InputFacts(input, CountText(input.row_count(), "row"));
  };
  return {.assumptions = Sentences(response.guaranteed().assumptions()),
          .notes = Sentences(response.notes()),
          .inputs = {{"Input: the table", facts_of(response.input())},
                     {"Input: the baseline", facts_of(response.baseline_input())}}};
}

std::string ReportOf(const v1::DriftResponse& response) {
  const std::string& newer = response.input().source();
  const std::string& baseline = response.baseline_input().source();
  return PageOn(newer.empty() || baseline.empty()
                    ? "Drift between two tables"
                    : fmt::format("Drift from {} to {}", baseline, newer),
                response, AddDrift);
}

}  // namespace rankbound::server
