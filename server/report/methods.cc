#include "server/report/methods.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <algorithm>
#include <vector>

#include "absl/strings/str_split.h"

namespace rankbound::server {
namespace {

constexpr char kDeLongPaper[] =
    "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach. Biometrics 44, "
    "837–845.";
constexpr char kObuchowskiPaper[] =
    "Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data. Biometrics 53, "
    "567–578.";
constexpr char kGaffkePaper[] =
    "Vlassis, Thomas (2026). An exact distribution-free test for means of nonnegative random "
    "variables. arXiv:2607.08415.";
constexpr char kPermanentPaper[] =
    "Brändén, Haglund, Visontai, Wagner (2010). Proof of the monotone column permanent conjecture. "
    "arXiv:1010.2565.";
constexpr char kClopperPaper[] =
    "Clopper CJ, Pearson ES (1934). The use of confidence or fiducial limits illustrated in the "
    "case of the binomial. Biometrika 26, 404–413.";
constexpr char kWilsonPaper[] =
    "Wilson EB (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association 22, 209–212.";
constexpr char kLeDellPaper[] =
    "LeDell E, Petersen M, van der Laan M (2015). Computationally efficient confidence intervals "
    "for cross-validated area under the ROC curve estimates. Electronic Journal of Statistics 9, "
    "1583–1607.";
constexpr char kTwoSamplePaper[] =
    "Clémençon S, Limnios M, Vayatis N (2025). A bipartite ranking approach to the two-sample "
    "problem. Electronic Journal of Statistics 19, 2733–2779.";
constexpr char kHandTillPaper[] =
    "Hand DJ, Till RJ (2001). A simple generalisation of the area under the ROC curve for multiple "
    "class classification problems. Machine Learning 45, 171–186.";

struct MethodText {
  // It is about every method whose id has one of these in it. Spaces stand between them.
  const char* marks;
  const char* sentence;  // Without its full stop.
  const char* reference = nullptr;
};

constexpr MethodText kMethodTexts[] = {
    {"delong ledell stage -bet dominance",
     "The AUC is the share of pairs of a positive and a negative in which the positive is ranked "
     "higher, where a tie counts as half"},
    {"multi", "The AUC of several classes is a weighted mean of their pairwise AUCs",
     kHandTillPaper},
    {"two-stage multi-stage",
     "Guaranteed bounds on an AUC apply Gaffke's test for a mean to each class in turn",
     kGaffkePaper},
    {"matching-bet two-stage/1 two-sample-bet",
     "On small samples, and close to an AUC of 0 or 1, they come from an e-value (a test statistic "
     "whose mean is at most 1 under the null hypothesis) on disjoint pairs of rows, averaged over "
     "all ways to form the pairs",
     kPermanentPaper},
    {"dominance",
     "With few rows in a class, the AUC is bounded by comparison with a binomial count"},
    {"scaled-bet",
     "Guaranteed bounds for weights or paired scorers come from e-values on disjoint "
     "pairs, whose average is bounded by van der Waerden's theorem on permanents"},
    {"pair-bet share-bet",
     "Guaranteed bounds for subjects, several classes or forward folds come from e-values on all "
     "pairs of independent rows or subjects, in the form of Gurvits's capacity, with stakes chosen "
     "as in Waudby-Smith and Ramdas's betting"},
    {"two-sample-pair-bet",
     "The difference between two samples of subjects is bounded by one such e-value, in which a "
     "subject's rows of both samples form one unit"},
    {"forward-pair-bet",
     "For folds whose models saw earlier folds only, the folds' e-values are multiplied"},
    {"multiclass-mean-of",
     "Under caps, the AUCs that it averages are bounded separately, so that all bounds hold at "
     "once"},
    {"binned-",
     "For binned scores, pairs within one bin count as ranked wrongly for the lower bound and as "
     "ranked correctly for the upper"},
    {"two-sample-union two-sample-staircase two-sample-bet",
     "The difference between two samples, or between two figures, is bounded by combining "
     "one-sided bounds on each"},
    {"fold-mean",
     "A mean over the folds is bounded by the mean of bounds that hold for all folds at once"},
    {"gaffke- from-classes",
     "Weighted shares, and means over rows or groups, are bounded by Gaffke's test", kGaffkePaper},
    {"unequal-trials",
     "The rate of positives in a grade or bin has an exact binomial interval that allows for rows "
     "with unequal chances, and Jeffreys' test is one-sided with a Beta(1/2, 1/2) prior"},
    {"wald",
     "The calibration slope and intercept come from logistic regressions on the log odds of the "
     "score, and have approximate Wald intervals"},
    {"log-ratio", "Approximate intervals for ratios are normal on the scale of logarithms"},
    {"clopper-pearson", "Shares of rows have exact binomial intervals", kClopperPaper},
    {"chosen-threshold chained-",
     "Where a threshold was chosen from these rows, the guaranteed bounds allow for that choice"},
    {"from-rates",
     "Lift, likelihood ratios, and predictive values at a stated prevalence or a chosen threshold, "
     "are bounded through the sensitivity and the specificity"},
    {"roc-point",
     "The sensitivity at a given specificity is bounded by applying Gaffke's test to the negatives "
     "and then to the positives",
     kGaffkePaper},
    {"roc-band",
     "Figures of the whole curve are read from a distribution-free band around each class's "
     "scores"},
    {"mean-precision",
     "The average precision is bounded by Gaffke's test on the positives, together with a bound on "
     "the mean error of their precisions",
     kGaffkePaper},
    {"concordance/",
     "The concordance is Harrell's C, where events at one time are not compared and a tie in the "
     "scores counts as half. Its guaranteed bounds come from e-values on all pairs of rows or "
     "subjects"},
    {"infinitesimal-jackknife",
     "Its approximate intervals and tests use the infinitesimal jackknife"},
    {"horizon-",
     "Figures at a horizon weigh each row whose outcome is known by the inverse of the "
     "Kaplan-Meier chance of remaining in follow-up. Their guaranteed bounds come from e-values "
     "that allow for "
     "those weights, and their approximate intervals take the weights as known"},
    {"pac-bayes rademacher margin",
     "Bounds on training rows hold for a whole class of scorers at once, by PAC-Bayesian, "
     "Rademacher or margin arguments"},
    {"delong", "Approximate intervals and tests for an AUC use DeLong's variance", kDeLongPaper},
    {"clustered-",
     "Where subjects have several rows, the terms of that variance are added up by subject",
     kObuchowskiPaper},
    {"shared-clustered",
     "The approximate difference allows for the subjects that are in both samples"},
    {"ledell", "The approximate interval for a cross-validated AUC is LeDell's", kLeDellPaper},
    {"wilson square-and-add",
     "Approximate intervals for shares are Wilson's, or are combined from those", kWilsonPaper},
    {"total-variation",
     "To test for drift, boosted trees were trained on a random part of both tables to tell them "
     "apart, and their AUC was bounded on other rows. A lower bound L on that AUC gives a total "
     "variation distance of at least 1 - sqrt(2(1 - L)). Population stability indices are "
     "approximate",
     kTwoSamplePaper},
    {"concentration",
     "Guaranteed bounds on the concentration of grades follow from McDiarmid's and Bernstein's "
     "inequalities, and the approximate ones from the delta method"},
    {"bootstrap", "The bootstrap resamples each class and takes percentiles"},
};

bool IsAboutAny(const MethodText& text, const std::set<std::string>& ids) {
  const std::vector<std::string> marks = absl::StrSplit(text.marks, ' ');
  return std::any_of(ids.begin(), ids.end(), [&](const std::string& id) {
    return std::any_of(marks.begin(), marks.end(),
                       [&](const std::string& mark) { return id.find(mark) != std::string::npos; });
  });
}

}  // namespace

void CollectMethods(const google::protobuf::Message& result, std::set<std::string>& ids) {
  using Field = google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& reflection = *result.GetReflection();
  std::vector<const Field*> fields;
  reflection.ListFields(result, &fields);
  for (const Field* field : fields) {
    if (field->name() == "method" && field->type() == Field::TYPE_STRING) {
      ids.insert(reflection.GetString(result, field));
    }
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      CollectMethods(reflection.GetMessage(result, field), ids);
      continue;
    }
    for (int index = 0; index < reflection.FieldSize(result, field); ++index) {
      CollectMethods(reflection.GetRepeatedMessage(result, field, index), ids);
    }
  }
}

void AddMethodSection(const std::set<std::string>& ids, Page& page) {
  std::string paragraph =
      "The figures were computed with rankbound " RANKBOUND_VERSION
      ". A guaranteed interval has at least its stated confidence at any sample size and for any "
      "distribution of scores, if the listed assumptions are true.";
  std::vector<const char*> cited;
  std::vector<std::string> references;
  for (const MethodText& text : kMethodTexts) {
    if (!IsAboutAny(text, ids)) continue;
    paragraph += fmt::format(" {}", text.sentence);
    if (text.reference != nullptr) {
      const auto number = std::find(cited.begin(), cited.end(), text.reference) - cited.begin() + 1;
      if (number > std::ssize(cited)) {
        cited.push_back(text.reference);
        references.push_back(fmt::format("[{}] {}", number, text.reference));
      }
      paragraph += fmt::format(" [{}]", number);
    }
    paragraph += ".";
  }
  page.Heading("Methods");
  page.Paragraph(paragraph);
  page.Paragraph(
      fmt::format("The derivations are in rankbound's manual, and have not been peer-reviewed. In "
                  "the manual and in JSON responses, the methods are called {}.",
                  fmt::join(ids, ", ")));
  page.List("References", references);
}

}  // namespace rankbound::server
