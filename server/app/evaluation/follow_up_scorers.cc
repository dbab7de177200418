#include <utility>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/auc.h"
#include "core/figure/concordance.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/scorers.h"

namespace rankbound::server {
namespace {

// The concordance is over the whole follow-up. Every other figure is at the horizon, and without
// one the concordance takes the place of the AUC.
class FollowUpScorers final : public Scorers {
 public:
  FollowUpScorers(const ScoredRows& rows, std::vector<int> which,
                  std::unique_ptr<Scorers> at_horizon, Work& work)
      : rows_(rows), which_(std::move(which)), at_horizon_(std::move(at_horizon)), work_(work) {}

  absl::Status AddConcordances() {
    for (const int scorer : which_) {
      RB_ASSIGN_OR_RETURN(
          concordances_.emplace_back(),
          ConcordanceFigure(rows_.scores[scorer], {}, rows_.design_in_time(), work_));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Figure> Measure(int scorer, const AskedFigure& asked) const override {
    if (IsAtHorizon(asked)) {
      RB_ASSIGN_OR_RETURN(Figure figure, at_horizon_->Measure(scorer, asked));
      if (asked.is_auc()) figure.name += " at time " + Brief(rows_.horizon.value());
      return figure;
    }
    if (at_horizon_)
      return ConcordanceFigure(rows_.scores[which_[scorer]], {}, rows_.design_in_time(), work_);
    return asked.kind->id == "gini" ? GiniOf(concordances_[scorer]) : concordances_[scorer];
  }

  absl::StatusOr<Figure> Difference(int a, int b, const AskedFigure& asked,
                                    Delta delta) const override {
    if (IsAtHorizon(asked)) return at_horizon_->Difference(a, b, asked, delta);
    RB_ASSIGN_OR_RETURN(const Figure lead,
                        ConcordanceFigure(rows_.scores[which_[a]], rows_.scores[which_[b]],
                                          rows_.design_in_time(), work_));
    return asked.kind->id == "gini" ? Rescaled(lead, lead.id, lead.name, 2, 0) : lead;
  }

  Scorer* pooled(int scorer) const override {
    return at_horizon_ ? at_horizon_->pooled(scorer) : nullptr;
  }

  void Remark(ScoredRows& rows) const override {
    if (at_horizon_) {
      at_horizon_->Remark(rows);
      for (const int scorer : which_) WarnOfUnevenCensoring(scorer, rows);
      return;
    }
    NoteDesign(rows);
    for (size_t place = 0; place < which_.size(); ++place)
      WarnOfDirection(rows.input.scores(which_[place]), concordances_[place].value, rows);
  }

 private:
  void WarnOfUnevenCensoring(int scorer, ScoredRows& rows) const {
    const std::optional<double> concordance = ConcordanceWithCensoring(
        rows_.scores[scorer], rows_.design_in_time(), rows_.horizon.value(), work_);
    if (!concordance) return;
    rows.warnings.push_back(fmt::format(
        "Follow-up ends sooner for rows that {} ranks as {} likely to have the event: its "
        "concordance with the end of follow-up is {}. The figures at the horizon assume that it "
        "does not, and may be biased. If the cause is a column such as a site, `by` gives each of "
        "its values censoring weights of its own.",
        Quoted(rows.input.scores(scorer)), *concordance > 0.5 ? "more" : "less",
        Rounded(*concordance, 2)));
  }

  bool IsAtHorizon(const AskedFigure& asked) const {
    return at_horizon_ != nullptr && asked.kind->id != "concordance";
  }

  const ScoredRows& rows_;
  std::vector<int> which_;
  std::unique_ptr<Scorers> at_horizon_;
  Work& work_;
  std::vector<Figure> concordances_;  // Without a horizon.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Scorers>> ScorersInTime(const ScoredRows& rows,
                                                       const std::vector<int>& which,
                                                       std::unique_ptr<Scorers> at_horizon,
                                                       Work& work) {
  auto scorers = std::make_unique<FollowUpScorers>(rows, which, std::move(at_horizon), work);
  if (!rows.horizon) RB_RETURN_IF_ERROR(scorers->AddConcordances());
  return scorers;
}

}  // namespace rankbound::server
