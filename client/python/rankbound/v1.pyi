# Written by client/python/generate.py. The protos describe each field.
from collections.abc import MutableSequence
from typing import Any, TypeVar

POOL: Any
STREAMING: dict[str, tuple[bool, bool]]
ANSWER_TYPES: dict[str, Any]
_Self = TypeVar("_Self")

def message_class(full_name: str) -> Any: ...

class _Message:
    DESCRIPTOR: Any
    def __init__(self, **fields: Any) -> None: ...
    def HasField(self, name: str) -> bool: ...
    def to_dict(self) -> dict[str, Any]: ...
    def SerializeToString(self) -> bytes: ...
    @classmethod
    def FromString(cls: type[_Self], data: bytes) -> _Self: ...

class TableInput(_Message):
    data: bytes
    dataset: str
    options: TableOptions
    file_name: str

class TableOptions(_Message):
    drop_missing: bool
    format: int
    encoding: int
    delimiter: str
    decimal: int
    header: bool
    skip_lines: int
    missing_values: MutableSequence[str]
    category_columns: MutableSequence[str]
    label_map: MutableSequence[str]
    time_format: str
    where: MutableSequence[str]
    spellings: int

class ListColumnsRequest(_Message):
    table: TableInput
    values_column: str

class ListColumnsResponse(_Message):
    columns: MutableSequence[str]
    label: str
    score: str
    values: MutableSequence[str]
    value_count: int
    row_count: int
    inspected_columns: MutableSequence[str]

class InspectFeaturesRequest(_Message):
    table: TableInput
    label: str
    positive: str
    subject: str
    weight: str
    feature: MutableSequence[str]
    independent_rows: bool
    rows_only: bool

class InspectFeaturesResponse(_Message):
    subject: str
    weight: str
    row_id_columns: MutableSequence[str]
    repeated_rows: int
    no_guarantee_because: str
    findings: MutableSequence[str]

class Bound(_Message):
    lower: float
    upper: float
    method: str
    confidence: float
    sides: int
    kind: int
    assumptions: MutableSequence[str]
    assumption_ids: MutableSequence[str]

class Notice(_Message):
    parts: MutableSequence[NoticePart]

class NoticePart(_Message):
    text: str
    field: str
    value: str

class ErrorStatus(_Message):
    code: int
    message: str
    details: Any

class EvaluateRequest(_Message):
    table: TableInput
    label: str
    score: str
    positive: str
    count: str
    weight: str
    subject: str
    by: str
    labels: MutableSequence[int]
    scores: MutableSequence[float]
    counts: MutableSequence[float]
    weights: MutableSequence[float]
    subjects: MutableSequence[str]
    segments: MutableSequence[str]
    raw: RawArrays
    bins: MutableSequence[BinCount]
    binned: bool
    positives: str
    negatives: str
    lower_is_positive: bool
    confidence: float
    sides: int
    at_least: float
    fpr_range: MutableSequence[float]
    at_fpr: MutableSequence[float]
    phi: MutableSequence[str]
    bandwidth: float
    bootstrap: int
    seed: int
    curve: bool
    baselines: bool
    report: bool
    details: bool
    max_weight: float
    max_positive_weight: float
    weigh_equally: int
    max_subject_rows: int
    by_columns: MutableSequence[str]
    grades: MutableSequence[str]
    fold_column: str
    group_column: str
    class_scores: MutableSequence[str]
    average: int
    threshold: MutableSequence[float]
    threshold_grade: MutableSequence[str]
    min_sensitivity: MutableSequence[float]
    min_specificity: MutableSequence[float]
    min_precision: MutableSequence[float]
    prevalence: float
    gains: bool
    at_specificity: MutableSequence[float]
    initial_auc: float
    require: MutableSequence[str]
    ignore: MutableSequence[str]
    independent_rows: bool
    sampled_by_class: bool
    max_positive_subject_rows: int
    every_segment: bool
    repeat_column: str
    no_guarantee_because: str
    figure: MutableSequence[str]
    calibration: bool
    calibration_column: str
    net_benefit: MutableSequence[float]
    event_time_column: str
    horizon: float
    forward: bool
    label_table: TableInput
    id_column: str
    no_bands: bool

class RawArrays(_Message):
    labels: bytes
    scores: MutableSequence[bytes]
    counts: bytes
    weights: bytes
    subjects: bytes
    segments: bytes
    segment_names: MutableSequence[str]
    row_count: int

class BinCount(_Message):
    bin: float
    positives: int
    negatives: int

class Gate(_Message):
    threshold: float
    from_below: Bound
    from_above: Bound
    fresh_sample: SampleSize
    is_ceiling: bool
    ceiling: float

class Figure(_Message):
    id: str
    name: str
    value: float
    lower: float
    upper: float
    guaranteed: Bound
    approximate: Bound
    standard_error: float
    verdict: int
    gate: Gate
    rule: RocPoint
    caveat: str
    less_is_better: bool

class SampleSize(_Message):
    row_count: int
    positive_count: int
    negative_count: int

class InputSummary(_Message):
    row_count: int
    dropped_rows: int
    label: str
    scores: MutableSequence[str]
    positive: str
    lower_is_positive: bool
    subject_count: int
    digest: str
    by: str
    source: str
    count_column: str
    weight_column: str
    subject_column: str
    weigh_equally: int
    fold_column: str
    group_column: str
    group_count: int
    one_class_group_count: int
    grades: MutableSequence[str]
    lower_is_positive_for: MutableSequence[str]
    report_time: Any
    findings: MutableSequence[str]
    repeat_count: int
    event_time_column: str
    horizon: float
    censored_rows: int
    label_source: str
    unmatched_rows: int
    unmatched_labels: int
    forward: bool
    where: MutableSequence[str]

class EvaluateResponse(_Message):
    summary: str
    auc: float
    gini: float
    positive_count: int
    negative_count: int
    guaranteed: Bound
    delong: Bound
    standard_error: float
    bootstrap: Bound
    baselines: MutableSequence[Bound]
    verdict: int
    gate: Gate
    average_precision: float
    partial_auc: PartialAuc
    operating_points: MutableSequence[OperatingPoint]
    ks: KsStatistic
    rank_statistics: MutableSequence[RankStatistic]
    curve: RocCurve
    segments: MutableSequence[Segment]
    binning_error: float
    input: InputSummary
    notes: MutableSequence[str]
    warnings: MutableSequence[str]
    report_html: str
    details: str
    warning_details: MutableSequence[Notice]
    figures: MutableSequence[Figure]
    cutoffs: MutableSequence[Cutoff]
    gains: MutableSequence[Cutoff]
    precision_recall: PrecisionRecallCurve
    initial_auc_test: InitialAucTest
    folds: MutableSequence[Segment]
    classes: MutableSequence[Segment]
    calibration: CalibrationCheck
    decision_curve: MutableSequence[DecisionPoint]
    scores_are_probabilities: bool
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class CalibrationCheck(_Message):
    summary: str
    bins: MutableSequence[CalibrationBin]
    by_grade: bool
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class CalibrationBin(_Message):
    name: str
    row_count: int
    positive_count: int
    mean_prediction: float
    observed_rate: Figure
    observed_over_expected: Figure
    jeffreys_p_value: float
    verdict: int

class DecisionPoint(_Message):
    threshold: float
    net_benefit: float
    treat_all: float
    guaranteed: Bound

class Cutoff(_Message):
    summary: str
    threshold: float
    rule: str
    sensitivity: Figure
    specificity: Figure
    precision: Figure
    negative_predictive_value: Figure
    share_flagged: Figure
    lift: Figure
    target_figure: str
    target: float
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int
    positive_likelihood_ratio: Figure
    negative_likelihood_ratio: Figure
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class PrecisionRecallCurve(_Message):
    prevalence: float
    points: MutableSequence[PrecisionRecallPoint]
    lower: MutableSequence[PrecisionRecallPoint]
    upper: MutableSequence[PrecisionRecallPoint]

class PrecisionRecallPoint(_Message):
    recall: float
    precision: float
    threshold: float

class InitialAucTest(_Message):
    initial_auc: float
    statistic: float
    p_value: float

class PartialAuc(_Message):
    low_fpr: float
    high_fpr: float
    area: float
    standardized: float
    area_range: Bound
    standardized_range: Bound

class OperatingPoint(_Message):
    fpr: float
    tpr: float
    tpr_range: Bound
    rule: RocPoint
    band_range: Bound

class KsStatistic(_Message):
    value: float
    range: Bound
    rule: RocPoint

class RankStatistic(_Message):
    phi: str
    empirical: float
    from_curve: float
    smoothed: float
    bandwidth: float
    range: Bound

class RocPoint(_Message):
    fpr: float
    tpr: float
    threshold: float

class RocCurve(_Message):
    points: MutableSequence[RocPoint]
    lower: MutableSequence[RocPoint]
    upper: MutableSequence[RocPoint]
    band: Bound

class Segment(_Message):
    name: str
    positive_count: int
    negative_count: int
    auc: float
    difference: float
    guaranteed: Bound
    delong: Bound
    verdict: int
    value: float
    gini: Figure
    cutoffs: MutableSequence[Cutoff]
    figures: MutableSequence[Figure]

class CompareRequest(_Message):
    table: TableInput
    label: str
    score: MutableSequence[str]
    positive: str
    count: str
    weight: str
    subject: str
    by: str
    labels: MutableSequence[int]
    scores: MutableSequence[ScoreArray]
    counts: MutableSequence[float]
    weights: MutableSequence[float]
    subjects: MutableSequence[str]
    segments: MutableSequence[str]
    raw: RawArrays
    lower_is_positive: bool
    confidence: float
    margin: float
    curve: bool
    report: bool
    details: bool
    max_weight: float
    max_positive_weight: float
    weigh_equally: int
    max_subject_rows: int
    by_columns: MutableSequence[str]
    grades: MutableSequence[str]
    fold_column: str
    group_column: str
    lower_is_positive_for: MutableSequence[str]
    baseline: TableInput
    between: str
    ignore: MutableSequence[str]
    independent_rows: bool
    sampled_by_class: bool
    max_positive_subject_rows: int
    every_segment: bool
    repeat_column: str
    figure: str
    threshold: MutableSequence[float]
    fpr_range: MutableSequence[float]
    at_fpr: float
    at_specificity: float
    phi: str
    prevalence: float
    net_benefit: float
    event_time_column: str
    horizon: float
    forward: bool
    label_table: TableInput
    id_column: str
    no_bands: bool

class ScoreArray(_Message):
    values: MutableSequence[float]

class CompareResponse(_Message):
    summary: str
    score_a: str
    score_b: str
    difference: float
    guaranteed: Bound
    delong: PairedTest
    verdict: int
    gate: Gate
    positive_count: int
    negative_count: int
    scorers: MutableSequence[RankedScorer]
    segments: MutableSequence[Segment]
    input: InputSummary
    notes: MutableSequence[str]
    warnings: MutableSequence[str]
    report_html: str
    details: str
    warning_details: MutableSequence[Notice]
    figures: MutableSequence[Figure]
    baseline_input: InputSummary
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class PairedTest(_Message):
    lower: float
    upper: float
    method: str
    confidence: float
    sides: int
    kind: int
    assumptions: MutableSequence[str]
    z: float
    p_value: float
    standard_error: float
    assumption_ids: MutableSequence[str]

class RankedScorer(_Message):
    name: str
    auc: float
    guaranteed: Bound
    delong: Bound
    behind_best: Bound
    curve: RocCurve
    figure: Figure
    positive_count: int
    negative_count: int
    decision_curve: MutableSequence[DecisionPoint]

class PlanSampleSizeRequest(_Message):
    auc: float
    at_least: float
    prevalence: float
    power: float
    confidence: float
    width: float
    other_auc: float
    correlation: float
    margin: float

class PlanSampleSizeResponse(_Message):
    summary: str
    row_count: int
    positive_count: int
    negative_count: int
    assumptions: MutableSequence[str]
    details: str
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class Certificate(_Message):
    auc_lower_bound: float
    method: str
    holdout_auc: float
    training_auc: float
    confidence: float
    sides: int
    kind: int
    assumptions: MutableSequence[str]
    terms: MutableSequence[Term]
    delta_spent: MutableSequence[Term]
    positive_count: int
    negative_count: int
    rank_criterion: RankCriterionBound
    model_digest: str
    data: CertifiedData
    holdout_digest: str
    holdout_rows: HeldOutRows
    plan: CertificatePlan
    training_bounds_note: str
    version: int
    assumption_ids: MutableSequence[str]
    caller_scores: CallerScores
    auc_without_repeats: float

class CallerScores(_Message):
    column: str
    lower_is_positive: bool
    label_digest: str
    training: TrainingCheck

class TrainingCheck(_Message):
    digest: str
    options: TableOptions
    row_count: int
    column_count: int
    columns: MutableSequence[str]
    recognisable_share: float
    repeated_rows: int
    id_column: str
    subject_column: str
    new_subjects: bool

class CertificateNotes(_Message):
    file_name: str
    warnings: MutableSequence[str]
    curve: RocCurve

class Term(_Message):
    name: str
    value: float

class TrainingBound(_Message):
    method: str
    auc_lower_bound: float
    beats_chance: bool
    terms: MutableSequence[Term]
    delta_spent: MutableSequence[Term]
    confidence: float
    sides: int
    kind: int
    assumptions: MutableSequence[str]
    positive_count: int
    negative_count: int
    assumption_ids: MutableSequence[str]

class RankCriterionBound(_Message):
    phi: str
    prevalence: float
    empirical: float
    lower_bound: float
    method: str
    uniform: Bound
    uniform_excess_bound: float
    corollary_7: Corollary7

class Corollary7(_Message):
    excess: float
    conditions_met: bool
    note: str

class CertifiedData(_Message):
    digest: str
    label: str
    positive: str
    subject: str
    options: TableOptions
    positive_count: int
    negative_count: int
    ignored_columns: MutableSequence[str]
    genuine_copies: bool
    copy_count: int
    first_numbered_column: int
    last_numbered_column: int
    weight: str
    max_weight: float
    max_positive_weight: float
    holdout_by_time: str
    feature_columns: MutableSequence[str]
    independent_rows: bool
    sampled_by_class: bool
    weigh_equally: int
    max_subject_rows: int
    max_positive_subject_rows: int
    subject_was_found: bool
    dropped_rows: int
    findings: MutableSequence[str]
    date_column: str

class HeldOutRows(_Message):
    method: str
    digest: str
    lines: MutableSequence[int]
    later_than: str
    until: str

class CertificatePlan(_Message):
    basis: int
    seed: int
    holdout: float
    pilot: float
    choices: int
    options: BoundOptions
    phi: str
    seed_was_drawn: bool
    allows_for_copies: bool
    training_rows_are_made_up: bool

class BoundOptions(_Message):
    loss: int
    margin: float
    norm_bound: float
    corollary_7: MutableSequence[float]

class View(_Message):
    badge: str
    tone: int
    overview: TextTable
    sections: MutableSequence[Section]

class Section(_Message):
    heading: str
    table: TextTable
    text: str
    items: MutableSequence[str]

class TextTable(_Message):
    headings: MutableSequence[str]
    rows: MutableSequence[TextRow]

class TextRow(_Message):
    cells: MutableSequence[str]
    tone: int

class Dataset(_Message):
    name: str
    digest: str
    size_bytes: int
    row_count: int
    column_count: int
    columns: MutableSequence[str]
    options: TableOptions
    create_time: Any
    view: View

class UploadDatasetRequest(_Message):
    dataset_id: str
    table: TableInput
    request_id: str

class GetDatasetRequest(_Message):
    name: str

class ListDatasetsRequest(_Message):
    page_size: int
    page_token: str

class ListDatasetsResponse(_Message):
    datasets: MutableSequence[Dataset]
    next_page_token: str

class DeleteDatasetRequest(_Message):
    name: str

class DriftRequest(_Message):
    table: TableInput
    baseline: TableInput
    at_most: float
    confidence: float
    seed: int
    score: str
    grade_column: str
    ignore: MutableSequence[str]
    feature: MutableSequence[str]
    subject: str
    weigh_equally: int
    max_subject_rows: int
    independent_rows: bool
    weight: str
    max_weight: float
    report: bool
    details: bool

class DriftResponse(_Message):
    summary: str
    auc: float
    guaranteed: Bound
    delong: Bound
    differs: bool
    verdict: int
    gate: Gate
    figures: MutableSequence[Figure]
    columns: MutableSequence[ColumnShift]
    pairs: MutableSequence[PairShift]
    left_out: MutableSequence[LeftOutColumn]
    score: ColumnShift
    grades: ColumnShift
    seed: int
    training_rows: int
    holdout_rows: int
    input: InputSummary
    baseline_input: InputSummary
    notes: MutableSequence[str]
    warnings: MutableSequence[str]
    warning_details: MutableSequence[Notice]
    report_html: str
    details: str
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class ColumnShift(_Message):
    name: str
    psi: float
    psi_by_chance: float
    reading: int
    importance: float
    largest_change: ShiftBin
    bins: MutableSequence[ShiftBin]

class ShiftBin(_Message):
    name: str
    share: float
    baseline_share: float

class PairShift(_Message):
    first: str
    second: str
    first_category: str
    second_category: str
    correlation: float
    baseline_correlation: float

class LeftOutColumn(_Message):
    name: str
    reason: int

class Importance(_Message):
    column: str
    share: float
    mean_effect: float

class Coefficient(_Message):
    column: str
    kind: int
    category: str
    value: float

class Calibration(_Message):
    slope: float
    intercept: float

class TrainingRecord(_Message):
    file_name: str
    row_count: int
    positive_count: int
    label: str
    positive: str
    monotone: MutableSequence[str]
    refitted: bool
    warnings: MutableSequence[str]
    data: CertifiedData
    largest_negative_weight: float
    largest_positive_weight: float
    caveat: str

class ModelFile(_Message):
    format: str
    version: int
    description: str
    label: str
    positive: str
    training_data_digest: str
    certificate: Certificate
    training_bounds: MutableSequence[TrainingBound]
    features: MutableSequence[Feature]
    kernel_ranker: KernelRanker
    tree_ranker: TreeRanker
    external_model: ExternalModel
    missing_values: MutableSequence[str]
    training_rows: RowFingerprint
    training_subjects: RowFingerprint
    sparse_features: SparseFeatures
    calibration: Calibration
    importances: MutableSequence[Importance]
    training: TrainingRecord
    certificate_notes: CertificateNotes

class ExternalModel(_Message):
    digest: str
    file_name: str

class SparseFeatures(_Message):
    columns: MutableSequence[int]

class RowFingerprint(_Message):
    table_hash: str
    filter: bytes
    sampled_share: float
    row_count: int
    chance_share: float
    skipped_columns: MutableSequence[str]
    holds_copies: bool

class Feature(_Message):
    column: str
    kind: int
    category: str
    fill: float
    log_origin: float
    log_width: float
    center: float
    scale: float
    clip: float
    date: bool
    categories: MutableSequence[str]
    codes: MutableSequence[float]
    values: MutableSequence[float]
    missing_share: float

class KernelRanker(_Message):
    kernel: int
    gamma: float
    degree: int
    offset: float
    coefficients: MutableSequence[float]
    landmarks: MutableSequence[float]
    prior: MutableSequence[float]

class TreeRanker(_Message):
    trees: MutableSequence[Tree]

class Tree(_Message):
    feature: MutableSequence[int]
    threshold: MutableSequence[float]
    left: MutableSequence[int]
    right: MutableSequence[int]
    value: MutableSequence[float]

class Model(_Message):
    name: str
    summary: str
    description: str
    digest: str
    certificate: Certificate
    training_bounds: MutableSequence[TrainingBound]
    certificate_imported: bool
    feature_count: int
    run: str
    create_time: Any
    view: View
    warnings: MutableSequence[str]
    warning_details: MutableSequence[Notice]
    training: TrainingRecord
    importances: MutableSequence[Importance]
    coefficients: MutableSequence[Coefficient]
    calibration: Calibration
    bound_details: str
    external_model: ExternalModel
    certificate_notes: CertificateNotes
    report_html: str
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class GetModelRequest(_Message):
    name: str
    report: bool
    shown_name: str

class ListModelsRequest(_Message):
    page_size: int
    page_token: str

class ListModelsResponse(_Message):
    models: MutableSequence[Model]
    next_page_token: str

class DeleteModelRequest(_Message):
    name: str

class ImportModelRequest(_Message):
    model_id: str
    data: bytes
    request_id: str

class ExportModelRequest(_Message):
    name: str
    format: int

class ExportModelResponse(_Message):
    data: bytes

class PredictRequest(_Message):
    name: str
    table: TableInput
    keep: MutableSequence[str]
    csv: bool
    probability: bool
    reasons: int
    reasons_for: int
    allow_empty: MutableSequence[str]

class RowReasons(_Message):
    columns: MutableSequence[str]
    effects: MutableSequence[float]

class PredictResponse(_Message):
    scores: MutableSequence[float]
    kept_cells: MutableSequence[str]
    csv: MutableSequence[str]
    warnings: MutableSequence[str]
    warning_details: MutableSequence[Notice]
    probabilities: MutableSequence[float]
    reasons: MutableSequence[RowReasons]
    has_training_rows: bool

class CertifyRequest(_Message):
    name: str
    request_id: str
    dataset: str
    label: str
    positive: str
    subject: str
    fixed: int
    choices: int
    confidence: float
    seed: int
    phi: str
    bound_options: BoundOptions
    table_options: TableOptions
    save: bool
    stumps: bool
    scores: MutableSequence[str]
    ignore: MutableSequence[str]
    genuine_copies: bool
    weight: str
    max_weight: float
    max_positive_weight: float
    feature: MutableSequence[str]
    independent_rows: bool
    sampled_by_class: bool
    weigh_equally: int
    max_subject_rows: int
    max_positive_subject_rows: int
    new_subjects: bool
    at_least: float
    require: MutableSequence[str]
    threshold: float
    external_model: ExternalModel
    training_dataset: str
    lower_is_positive: bool
    model_id: str
    file_name: str

class CertifyResponse(_Message):
    summary: str
    certificate: Certificate
    training_bounds: MutableSequence[TrainingBound]
    scorers: MutableSequence[CertifiedScorer]
    warnings: MutableSequence[str]
    warning_details: MutableSequence[Notice]
    details: str
    bound_details: str
    verdict: int
    figures: MutableSequence[Figure]
    model: str
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class CertifiedScorer(_Message):
    column: str
    threshold: float
    rising: bool
    auc: float
    auc_lower_bound: float

class VerifyCertificateRequest(_Message):
    name: str
    dataset: str
    holdout_dataset: str
    external_model: ExternalModel
    training_dataset: str

class VerifyCertificateResponse(_Message):
    verified: bool
    summary: str
    differences: MutableSequence[str]
    tolerance: float
    certificate: Certificate
    warnings: MutableSequence[str]
    warning_details: MutableSequence[Notice]
    is_in_doubt: bool
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class MonitorSettings(_Message):
    floor: float
    confidence: float
    false_alarm_budget: int
    window: Any
    wait: Any
    hold: Any
    retention: Any
    max_segments: int
    warning_level: float
    unlabelled_as_negative: bool
    challengers: MutableSequence[str]
    silence: Any
    floor_from_stream: bool
    threshold: float
    require: MutableSequence[str]
    shift_size: float
    max_weight: float
    max_positive_weight: float
    champion: str

class Monitor(_Message):
    name: str
    settings: MonitorSettings
    summary: str
    overall: Reading
    segments: MutableSequence[Reading]
    guaranteed: Bound
    alarm_promise: str
    alarm_assumptions: MutableSequence[str]
    pending_count: int
    late_count: int
    conflict_count: int
    create_time: Any
    last_label_time: Any
    view: View
    state: int
    states: MutableSequence[int]
    alarm_assumption_ids: MutableSequence[str]
    recent_guaranteed: Bound
    final_guaranteed: Bound
    pooled_auc: float
    within_windows_auc: float
    unmatched_count: int
    last_score_time: Any
    challengers: MutableSequence[Challenger]
    lagging_window_count: int
    undelivered_count: int
    notes: MutableSequence[str]
    unpaired_count: int
    within_windows_pair_count: int
    held_window_count: int
    versions: MutableSequence[Reading]
    causes: MutableSequence[StateCause]
    has_subjects: bool
    has_weights: bool
    untracked_count: int
    labels_complete_time: Any
    webhook_failure: str
    outline: MonitorOutline
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class MonitorOutline(_Message):
    states: MutableSequence[str]
    figures: MutableSequence[str]
    challengers: MutableSequence[MonitorRemark]
    tracks: MutableSequence[MonitorRemark]

class MonitorRemark(_Message):
    name: str
    title: str
    badge: str
    tone: int
    text: str

class StateCause(_Message):
    state: int
    figure: str
    segment: str
    version: str
    value: float
    limit: float
    raise_time: Any
    row_time: Any
    sentence: str

class LimitReading(_Message):
    figure: str
    limit: float
    is_ceiling: bool
    recent_value: float
    alarm: bool
    alarm_time: Any
    awaits_recovery: bool

class ScoreShift(_Message):
    figure: str
    score: float
    reference_share: float
    share: float
    time: Any

class Challenger(_Message):
    name: str
    lead: float
    guaranteed: Bound
    verdict: int
    provisional: Bound
    pair_count: int
    doubt: int
    recent_lead: float

class Reading(_Message):
    time: Any
    segment: str
    auc: float
    lower: float
    upper: float
    floor: float
    alarm: bool
    alarm_time: Any
    acknowledged: bool
    positive_count: int
    negative_count: int
    unlabelled_count: int
    labelled_share: float
    window_start: Any
    window_complete: bool
    window_auc: float
    window_lower: float
    window_upper: float
    window_method: str
    window_positive_count: int
    window_negative_count: int
    window_labelled_share: float
    window_final: bool
    window_pending_count: int
    window_auc_at_least: float
    window_auc_at_most: float
    provisional: bool
    recent_auc: float
    recent_lower: float
    recent_upper: float
    recent_start: Any
    recent_end: Any
    recent_provisional: bool
    alarm_provisional: bool
    warning: bool
    version: str
    auc_alarm: bool
    suspected_fall: bool
    floor_taken_time: Any
    limits: MutableSequence[LimitReading]
    score_shift: ScoreShift
    has_reference: bool
    selective_labels: bool
    selective_so_far: bool
    missing_score_count: int
    window_missing_score_count: int
    window_share_flagged: float
    window_selective: bool
    partial_window_count: int
    window_wait_end: Any
    window_waiting: bool
    restarted: bool
    newest_window_end: Any
    silent: bool
    leads: MutableSequence[RecentLead]

class RecentLead(_Message):
    challenger: str
    lead: float

class Acknowledgement(_Message):
    time: Any
    window_end: Any
    restart: bool
    sentence: str

class CreateMonitorRequest(_Message):
    monitor_id: str
    settings: MonitorSettings
    request_id: str
    floor_model: str
    reference: TableInput
    score: str
    by: str

class UpdateMonitorRequest(_Message):
    name: str
    floor: float
    floor_model: str
    warning_level: float
    wait: Any
    hold: Any
    retention: Any
    silence: Any
    max_segments: int
    challengers: MutableSequence[str]
    labels_complete_time: Any
    promote: str
    shift_size: float
    max_weight: float
    max_positive_weight: float
    new_reference: bool

class UpdateMonitorResponse(_Message):
    monitor: Monitor
    effects: MutableSequence[str]

class MonitorAnnouncement(_Message):
    text: str
    id: str
    monitor: str
    state: int
    time: Any
    causes: MutableSequence[StateCause]

class GetMonitorRequest(_Message):
    name: str

class ListMonitorsRequest(_Message):
    page_size: int
    page_token: str

class ListMonitorsResponse(_Message):
    monitors: MutableSequence[Monitor]
    next_page_token: str
    set_aside: MutableSequence[SetAsideMonitor]

class SetAsideMonitor(_Message):
    name: str
    reason: str

class DeleteMonitorRequest(_Message):
    name: str

class AppendRequest(_Message):
    name: str
    request_id: str
    ids: MutableSequence[str]
    scores: MutableSequence[float]
    labels: MutableSequence[bool]
    times: MutableSequence[float]
    segments: MutableSequence[str]
    table: TableInput
    label: str
    score: str
    positive: str
    id: str
    time: str
    by: str
    challenger: str
    subject: str
    weight: str
    version_column: str
    ignore: MutableSequence[str]
    independent_rows: bool
    subjects: MutableSequence[str]
    weights: MutableSequence[float]
    versions: MutableSequence[str]

class AppendResponse(_Message):
    accepted_count: int
    duplicate_count: int
    late_count: int
    conflict_count: int
    conflicting_ids: MutableSequence[str]
    warnings: MutableSequence[str]
    monitor: Monitor
    warning_details: MutableSequence[Notice]
    summary: str
    corrected_count: int
    unmatched_count: int
    missing_score_count: int
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class AcknowledgeAlarmRequest(_Message):
    name: str
    segment: str
    restart: bool

class ListReadingsRequest(_Message):
    name: str
    segment: str
    start_time: Any
    end_time: Any
    newest_first: bool
    page_size: int
    page_token: str

class ListReadingsResponse(_Message):
    readings: MutableSequence[Reading]
    next_page_token: str
    all_times_guarantee: Bound
    window_guarantee: Bound
    table: TextTable
    recent_guarantee: Bound
    acknowledgements: MutableSequence[Acknowledgement]
    waiting_note: str

class Settings(_Message):
    learner: int
    kernel: int
    scaling: int
    gamma: float
    degree: int
    landmarks: int
    loss: int
    regularization: float
    max_iterations: int
    minimize_bound: bool
    phi: str
    smoothing: int
    bandwidth: float
    steps: int
    step_size: float
    preset: int
    depth: int
    rounds: int
    learning_rate: float
    feature_share: float
    max_features: int

class Run(_Message):
    name: str
    done: bool
    state: int
    stage: str
    progress: float
    error: RunError
    summary: str
    model: str
    certificate: Certificate
    training_bounds: MutableSequence[TrainingBound]
    fit: Fit
    trials: MutableSequence[Trial]
    warnings: MutableSequence[str]
    report_html: str
    dataset: str
    create_time: Any
    end_time: Any
    warning_details: MutableSequence[Notice]
    view: View
    file_name: str
    holdout_file_name: str
    refit_model: str
    importances: MutableSequence[Importance]
    coefficients: MutableSequence[Coefficient]
    bound_details: str
    caveat: str
    data: CertifiedData
    seed: int
    verdict: int
    figures: MutableSequence[Figure]
    report: bool
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class RunError(_Message):
    code: int
    message: str
    detail: Notice

class Fit(_Message):
    settings: Settings
    training_rows: int
    feature_count: int
    iterations: int
    converged: bool
    objective: float
    seconds: float
    description: str
    monotone: MutableSequence[str]
    code_columns: MutableSequence[str]

class Trial(_Message):
    settings: Settings
    score: float

class CreateRunRequest(_Message):
    request_id: str
    dataset: str
    label: str
    positive: str
    ignore: MutableSequence[str]
    subject: str
    holdout: float
    holdout_dataset: str
    pilot: float
    confidence: float
    seed: int
    settings: Settings
    bound_options: BoundOptions
    table_options: TableOptions
    model_id: str
    report: bool
    genuine_copies: bool
    file_name: str
    holdout_file_name: str
    weight: str
    max_weight: float
    max_positive_weight: float
    holdout_by_time: str
    monotone: MutableSequence[str]
    refit: bool
    feature: MutableSequence[str]
    independent_rows: bool
    sampled_by_class: bool
    weigh_equally: int
    max_subject_rows: int
    max_positive_subject_rows: int
    no_guarantee_because: str
    new_subjects: bool
    at_least: float
    require: MutableSequence[str]
    threshold: float

class GetRunRequest(_Message):
    name: str

class ListRunsRequest(_Message):
    page_size: int
    page_token: str

class ListRunsResponse(_Message):
    runs: MutableSequence[Run]
    next_page_token: str

class CancelRunRequest(_Message):
    name: str

class DeleteRunRequest(_Message):
    name: str

class ReadPlanRequest(_Message):
    plan: str

class ReadPlanResponse(_Message):
    file_names: MutableSequence[str]

class ValidateRequest(_Message):
    plan: str
    files: MutableSequence[PlanFile]
    report: bool
    details: bool

class PlanFile(_Message):
    name: str
    data: bytes

class ValidateResponse(_Message):
    summary: str
    verdict: int
    title: str
    joint: bool
    checks: MutableSequence[CheckResult]
    warnings: MutableSequence[str]
    warning_details: MutableSequence[Notice]
    report_html: str
    details: str
    findings: MutableSequence[str]
    confidence: float
    author: str
    comments: MutableSequence[str]
    sign_off: MutableSequence[str]
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...

class CheckResult(_Message):
    name: str
    verdict: int
    evaluation: EvaluateResponse
    comparison: CompareResponse
    drift: DriftResponse
    comments: MutableSequence[str]

SPELLINGS_UNSPECIFIED: int
SPELLINGS_JOIN: int
SPELLINGS_KEEP: int
TABLE_FORMAT_UNSPECIFIED: int
TABLE_FORMAT_CSV: int
TABLE_FORMAT_JSON: int
TABLE_FORMAT_LIBSVM: int
TEXT_ENCODING_UNSPECIFIED: int
TEXT_ENCODING_UTF8: int
TEXT_ENCODING_UTF16LE: int
TEXT_ENCODING_UTF16BE: int
TEXT_ENCODING_WINDOWS1252: int
DECIMAL_MARK_UNSPECIFIED: int
DECIMAL_MARK_POINT: int
DECIMAL_MARK_COMMA: int
SIDES_UNSPECIFIED: int
SIDES_BOTH: int
SIDES_LOWER: int
SIDES_UPPER: int
GUARANTEE_KIND_UNSPECIFIED: int
GUARANTEE_KIND_APPROXIMATE: int
GUARANTEE_KIND_FINITE_SAMPLE: int
GUARANTEE_KIND_UNIFORM: int
GUARANTEE_KIND_ANYTIME: int
WEIGH_EQUALLY_UNSPECIFIED: int
WEIGH_EQUALLY_SUBJECTS: int
WEIGH_EQUALLY_ROWS: int
AVERAGE_UNSPECIFIED: int
AVERAGE_OVO: int
AVERAGE_OVR: int
VERDICT_UNSPECIFIED: int
VERDICT_PASS: int
VERDICT_FAIL: int
VERDICT_INCONCLUSIVE: int
BASIS_UNSPECIFIED: int
BASIS_HOLDOUT_SPLIT: int
BASIS_HOLDOUT_FILE: int
BASIS_TRAINING_ROWS: int
BASIS_FIXED_MODEL: int
BASIS_FIXED_KERNEL: int
MARGIN_LOSS_UNSPECIFIED: int
MARGIN_LOSS_RAMP: int
MARGIN_LOSS_HINGE: int
TONE_UNSPECIFIED: int
TONE_GOOD: int
TONE_BAD: int
TONE_UNSURE: int
PSI_READING_UNSPECIFIED: int
PSI_READING_WITHIN_CHANCE: int
PSI_READING_SMALL: int
PSI_READING_MODERATE: int
PSI_READING_LARGE: int
LEFT_OUT_REASON_UNSPECIFIED: int
LEFT_OUT_REASON_ID: int
LEFT_OUT_REASON_TIME: int
LEFT_OUT_REASON_MARKS_THE_TABLE: int
LEFT_OUT_REASON_ONLY_IN_TABLE: int
LEFT_OUT_REASON_ONLY_IN_BASELINE: int
LEFT_OUT_REASON_TYPES_DIFFER: int
COEFFICIENT_KIND_UNSPECIFIED: int
COEFFICIENT_KIND_PER_UNIT: int
COEFFICIENT_KIND_PER_UNIT_AT_MEDIAN: int
COEFFICIENT_KIND_PER_DAY: int
COEFFICIENT_KIND_PER_DAY_AT_MEDIAN: int
COEFFICIENT_KIND_MISSING: int
COEFFICIENT_KIND_CATEGORY: int
FEATURE_KIND_UNSPECIFIED: int
FEATURE_KIND_NUMBER: int
FEATURE_KIND_MISSING: int
FEATURE_KIND_CATEGORY: int
FEATURE_KIND_CATEGORY_TABLE: int
FEATURE_KIND_CODE_TABLE: int
KERNEL_UNSPECIFIED: int
KERNEL_LINEAR: int
KERNEL_POLYNOMIAL: int
KERNEL_RBF: int
MODEL_FORMAT_UNSPECIFIED: int
MODEL_FORMAT_JSON: int
MODEL_FORMAT_ONNX: int
REASONS_FOR_UNSPECIFIED: int
REASONS_FOR_EITHER: int
REASONS_FOR_HIGH: int
REASONS_FOR_LOW: int
FIXED_UNSPECIFIED: int
FIXED_MODEL: int
FIXED_KERNEL: int
MONITOR_STATE_UNSPECIFIED: int
MONITOR_STATE_ALARM: int
MONITOR_STATE_SUSPECTED_FALL: int
MONITOR_STATE_WARNING: int
MONITOR_STATE_STALE_LABELS: int
MONITOR_STATE_NO_RECENT_ROWS: int
MONITOR_STATE_TOO_LITTLE_DATA: int
MONITOR_STATE_OK: int
MONITOR_STATE_SCORE_SHIFT: int
MONITOR_STATE_SELECTIVE_LABELS: int
SWITCH_VERDICT_UNSPECIFIED: int
SWITCH_VERDICT_SWITCH: int
SWITCH_VERDICT_KEEP: int
SWITCH_VERDICT_UNDECIDED: int
SWITCH_DOUBT_UNSPECIFIED: int
SWITCH_DOUBT_STOPPED: int
SWITCH_DOUBT_BEHIND_LATELY: int
SWITCH_DOUBT_BELOW_FLOOR: int
SWITCH_DOUBT_SELECTIVE_LABELS: int
LEARNER_UNSPECIFIED: int
LEARNER_AUTO: int
LEARNER_SVM: int
LEARNER_RANK_ASCENT: int
LEARNER_RANKBOOST: int
SCALING_UNSPECIFIED: int
SCALING_STANDARD: int
SCALING_LOG: int
SCALING_NONE: int
SVM_LOSS_UNSPECIFIED: int
SVM_LOSS_SQUARED_HINGE: int
SVM_LOSS_HINGE: int
SMOOTHING_UNSPECIFIED: int
SMOOTHING_GAUSSIAN: int
SMOOTHING_LOGISTIC: int
PRESET_UNSPECIFIED: int
PRESET_SIGMOID: int
RUN_STATE_UNSPECIFIED: int
RUN_STATE_QUEUED: int
RUN_STATE_RUNNING: int
RUN_STATE_SUCCEEDED: int
RUN_STATE_FAILED: int
RUN_STATE_CANCELLED: int
