#ifndef RANKBOUND_CORE_BASE_ASSUMPTIONS_H_
#define RANKBOUND_CORE_BASE_ASSUMPTIONS_H_

#include <string_view>

namespace rankbound {

// Something that must be true for a guarantee to hold. Certificates are verified by the id, so an
// id never changes its meaning, while its sentence may be improved. docs/bounds.md lists them.
struct Assumption {
  std::string_view id;
  std::string_view sentence;
};

inline constexpr char kIndependentRows[] =
    "Rows are independent, and each class's rows come from the population the bound is about.";
inline constexpr char kScorerFixedBeforehand[] =
    "The scorer was not trained, tuned or chosen on these rows.";

namespace assumption {

// The sample.
inline constexpr Assumption kRows = {"independent-rows", kIndependentRows};
inline constexpr Assumption kSubjects = {
    "independent-subjects",
    "Subjects are independent and come from the population the bound is about. One subject's rows "
    "may depend on each other."};
inline constexpr Assumption kSubjectsShareOne = {
    "subjects-share-one",
    "Subjects weigh equally, not rows: each subject's rows share a weight of 1 among them."};
// A report says in the sentence that gives a figure which of these five it holds fixed.
inline constexpr Assumption kClassRowsFixed = {
    "subject-class-rows-fixed",
    "The figure is about subjects with the same numbers of positive and negative rows as in this "
    "sample. It says nothing about a kind of subject that the sample lacks."};
inline constexpr Assumption kFlaggedRowsFixed = {
    "subject-flagged-rows-fixed",
    "The precision is about subjects with the same numbers of flagged rows as in this sample."};
inline constexpr Assumption kUnflaggedRowsFixed = {
    "subject-unflagged-rows-fixed",
    "The negative predictive value is about subjects with the same numbers of unflagged rows as in "
    "this sample."};
inline constexpr Assumption kAllRowsFixed = {
    "subject-rows-fixed",
    "The figure is about subjects with the same numbers of rows as in this sample."};
inline constexpr Assumption kPredictionsFixed = {
    "predictions-fixed",
    "An observed rate is about rows with the same predictions as in this sample. It says nothing "
    "about a prediction that the sample lacks."};
inline constexpr Assumption kRowsWeighEqually = {
    "rows-weigh-equally",
    "Every row counts, so a subject with many rows has more influence than one with few."};
inline constexpr Assumption kSamplingWeights = {
    "sampling-weights",
    "Each row, or each subject, was kept or left out independently of the others, and the weights "
    "undo the unequal chances of being kept."};
inline constexpr Assumption kWholeSubjects = {
    "whole-subjects",
    "Each subject was kept or left out with all of its rows, and its weight undoes that chance."};
inline constexpr Assumption kWeightsByClass = {
    "weights-by-class", "All rows of a class had the same chance of being sampled."};
inline constexpr Assumption kPrevalenceAsSampled = {
    "prevalence-as-sampled",
    "Rows were sampled without regard to their class, or the weights undo that. If the "
    "population's share of positives differs from the sample's by design, state it as the "
    "prevalence."};
inline constexpr Assumption kSamplesIndependent = {
    "independent-samples", "The two samples are independent, so nobody is in both."};
inline constexpr Assumption kGroups = {
    "independent-groups",
    "Groups are independent and come from the population the bound is about. The AUC is the mean "
    "over the groups that have both classes, each weighing the same."};
inline constexpr Assumption kClassSharesOfSample = {
    "class-shares-of-sample",
    "In each class's AUC against the rest, the other classes are mixed as in this sample."};
inline constexpr Assumption kClassesAsSampled = {
    "classes-as-sampled", "Rows were sampled without regard to their class."};
inline constexpr Assumption kNeutralNames = {
    "neutral-subject-names",
    "Subjects are dealt into groups by a hash of their names, so the names must not have been "
    "given according to the scores nor, if a subject can have both classes, to the labels."};
inline constexpr Assumption kBinsFixed = {
    "bins-fixed",
    "The bins follow the order of the scores, and their edges were fixed without these rows."};

// The scorer.
inline constexpr Assumption kScorerFixed = {"scorer-fixed", kScorerFixedBeforehand};
inline constexpr Assumption kScorersFixed = {
    "scorers-fixed", "No scorer was trained, tuned or chosen on these rows."};
inline constexpr Assumption kThresholdFixed = {
    "threshold-fixed", "The threshold was not chosen by looking at these rows."};
inline constexpr Assumption kTargetFixed = {"target-fixed",
                                            "The target was set before these rows were seen."};
inline constexpr Assumption kFoldModels = {
    "fold-models",
    "Each fold was scored by a model that was not trained, tuned or chosen on that fold, and the "
    "folds were drawn without looking at the features."};
inline constexpr Assumption kFoldsIgnoreSubjects = {
    "folds-ignore-subjects",
    "Subjects were assigned to folds without regard to how many rows they have. If a subject can "
    "have both classes, its labels played no part either."};
inline constexpr Assumption kRefitNotCovered = {
    "refit-not-covered",
    "The bound is on the mean over the folds' models. It does not cover a model that is fitted "
    "again on all rows."};
inline constexpr Assumption kListFixed = {
    "scorer-list-fixed",
    "The list of scorers, and each of them, was fixed before these rows were seen."};
inline constexpr Assumption kStumpColumnsFixed = {
    "stump-columns-fixed",
    "The columns were fixed before these rows were seen. The bound covers one stump, not a sum of "
    "stumps."};

// Certificates.
inline constexpr Assumption kOptionsFixed = {
    "options-fixed",
    "The columns, the options and the seed were not chosen by looking at results on these rows."};
inline constexpr Assumption kNeutralOrder = {
    "neutral-row-order",
    "Rows are dealt out by their places in the file, so the file must not be sorted by a feature "
    "or a score unless the seed was picked at random. It may be sorted by the label."};
inline constexpr Assumption kHoldoutFileIndependent = {
    "holdout-file-independent",
    "The rows of the hold-out file are independent of the training rows."};
inline constexpr Assumption kStatedModelFixed = {
    "stated-model-fixed",
    "The caller states that the model was not trained, tuned or chosen on these rows."};
inline constexpr Assumption kKernelFromPilot = {
    "kernel-from-pilot",
    "The features, the kernel and any prior depend only on a pilot slice that this bound does not "
    "count, apart from a choice among a fixed list that the confidence allows for."};
inline constexpr Assumption kStatedKernelFixed = {
    "stated-kernel-fixed",
    "The caller states that the features, their scaling, the kernel and any prior were fixed "
    "before these rows were seen, or picked from a fixed list that the confidence allows for."};
inline constexpr Assumption kStatedNormFixed = {
    "stated-norm-fixed",
    "The caller states that the norm bound and the margin were fixed before these rows were seen."};
inline constexpr Assumption kOneRowASubject = {
    "one-row-a-subject",
    "Each subject is represented by one of its rows, which its name and the seed pick. So either "
    "each subject's rows must stand in random order, or the names must be random codes."};
inline constexpr Assumption kRepeatsEitherWay = {
    "repeats-either-way",
    "The rows that repeat are either all separate observations, or all copies of rows that were "
    "picked without regard to their features."};
inline constexpr Assumption kStatedIndependentRows = {
    "stated-independent-rows",
    "The caller states that rows which share an id or look alike are separate observations."};
inline constexpr Assumption kStatedGenuineCopies = {
    "stated-genuine-copies", "The caller states that identical rows are separate observations."};

// Monitors.
inline constexpr Assumption kWindowIsASample = {
    "window-is-a-sample",
    "Within a window, the rows of each class are independent draws from one distribution. That "
    "distribution may change between windows, and may depend on earlier ones. Rows without times "
    "must therefore not be sorted into batches by their scores."};
inline constexpr Assumption kNeutralLabelling = {
    "neutral-labelling",
    "Within a class, whether a row gets its label by the end of the wait does not depend on its "
    "score. How soon the label comes may depend on the score."};
inline constexpr Assumption kWindowsAreWhole = {
    "windows-are-whole",
    "No score or correction is still to come for a window that has closed, or for an earlier one. "
    "If one comes, the figures and the alarm are revised, and the promise is about the revised "
    "ones."};
inline constexpr Assumption kMeanOfWindows = {
    "mean-of-windows",
    "The AUC meant is the mean of the windows' true AUCs, each weighted by the number of rows in "
    "its rarer class. It need not be constant."};
inline constexpr Assumption kProvisionalWindows = {
    "provisional-windows",
    "Some windows are not final yet. An interval that includes them holds for a single look, and "
    "only if the rows and labels that have arrived so far were not chosen by their scores."};
inline constexpr Assumption kRecentStandsAlone = {
    "recent-stands-alone",
    "The recent interval covers different windows each time you look, so among many looks some "
    "intervals will miss the true AUC. Which windows have their labels by now must not depend on "
    "their scores."};
inline constexpr Assumption kNeutralShadowing = {
    "neutral-shadowing",
    "The lead is measured on the rows that both scorers have scored. The confidence is for each "
    "challenger separately."};
inline constexpr Assumption kWindowsStandAlone = {
    "windows-stand-alone",
    "The confidence is for each window separately, so among many windows some intervals will miss "
    "the true AUC."};

// Approximate intervals.
inline constexpr Assumption kManyRows = {
    "many-rows", "Both classes have many rows, and many pairs are ranked wrongly."};
inline constexpr Assumption kAucOfBins = {
    "auc-of-bins", "This interval is about the AUC of the bins, not of the scores before binning."};

// Methods that are kept only so that earlier certificates verify.
inline constexpr Assumption kSubjectsWeighEqually = {
    "subjects-weigh-equally",
    "The AUC weighs subjects equally, not rows. A subject with rows of both classes weighs half in "
    "each."};
inline constexpr Assumption kCopiesCountOnce = {
    "copies-count-once",
    "The rows that were left out as copies are not separate observations. The AUC counts each such "
    "row once."};
inline constexpr Assumption kSeededDraws = {
    "seeded-draws",
    "The method's draws are taken to be random, although they come from a fixed seed."};
inline constexpr Assumption kSubjectTakesDrawnClass = {
    "subject-takes-drawn-class",
    "The AUC weighs subjects equally, and a subject takes the class of one of its rows, drawn at "
    "random."};

// Their sentences name the statements that hold at once, or give a number.
inline constexpr std::string_view kAllAtOnceId = "all-at-once";
inline constexpr std::string_view kWeightCapId = "weight-cap";
inline constexpr std::string_view kSubjectSizeCapId = "subject-size-cap";
inline constexpr std::string_view kStatedPrevalenceId = "stated-prevalence";

}  // namespace assumption
}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_ASSUMPTIONS_H_
