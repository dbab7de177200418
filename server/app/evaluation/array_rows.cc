#include "server/app/evaluation/array_rows.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "absl/container/flat_hash_set.h"
#include "core/base/big_vector.h"
#include "core/base/digest.h"
#include "core/base/status.h"
#include "core/sample/row_checks.h"
#include "core/table/labels.h"
#include "core/table/spellings.h"

namespace rankbound::server {
namespace {

static_assert(std::endian::native == std::endian::little, "raw arrays are copied as they are");

template <typename Array>
std::string_view BytesOfArray(const Array& array) {
  return {reinterpret_cast<const char*>(array.data()), array.size() * sizeof(*array.data())};
}

std::string DigestOfArrays(const ScoredRows& rows) {
  Digest digest;
  digest.Add(BytesOfArray(rows.labels));
  for (const ScoreColumn& scores : rows.scores) digest.Add(BytesOfArray(scores));
  digest.Add(BytesOfArray(rows.counts));
  digest.Add(BytesOfArray(rows.weights));
  digest.Add(BytesOfArray(rows.subjects));
  digest.Add(BytesOfArray(rows.segments.codes));
  return digest.Finish();
}

absl::Status CheckRawCodes(const ScoredRows& rows) {
  if (!AreZeroOrOne(rows.labels)) {
    const auto bad =
        std::find_if(rows.labels.begin(), rows.labels.end(), [](int x) { return x > 1; });
    return InvalidArgument("the raw label of row {} is {}; each must be one byte, 0 or 1",
                           bad - rows.labels.begin() + 1, *bad);
  }
  const absl::flat_hash_set<std::string> names(rows.segments.names.begin(),
                                               rows.segments.names.end());
  if (names.size() < rows.segments.names.size()) {
    return InvalidArgument("raw.segment_names has a name twice; send each once");
  }
  for (size_t row = 0; row < rows.segments.codes.size(); ++row) {
    if (rows.segments.codes[row] >= names.size()) {
      return InvalidArgument("the raw segment of row {} is {}, but there are {} segment_names",
                             row + 1, rows.segments.codes[row], names.size());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ArrayRows::Use(Form form) {
  if (form_ != Form::kNone && form_ != form) {
    return InvalidArgument("the rows come in more than one form; send arrays, raw or bins");
  }
  form_ = form;
  return absl::OkStatus();
}

template <typename T>
absl::Status ArrayRows::Append(std::string_view bytes, std::vector<T>& column,
                               std::string_view what) {
  if (bytes.empty()) return absl::OkStatus();
  if (bytes.size() % sizeof(T) != 0) {
    return InvalidArgument("a piece of the raw {} has {} bytes, which is no multiple of {}", what,
                           bytes.size(), sizeof(T));
  }
  const size_t start = column.size();
  const size_t size = start + bytes.size() / sizeof(T);
  const auto most = static_cast<size_t>(limits_.table.max_rows);
  if (std::max(size, promised_rows_) > most) {
    return ResourceExhausted(
        "there are more than {} rows (the server's `limits.max_rows`); send counts per bin", most);
  }
  if (size > column.capacity()) {
    const size_t capacity = size <= promised_rows_ ? promised_rows_ : std::max(size, 2 * start);
    RB_RETURN_IF_ERROR(work_.Reserve((capacity - column.capacity()) * sizeof(T), "the arrays"));
    column.reserve(capacity);
    AdviseHugePages(column.data(), capacity * sizeof(T));
  }
  column.resize(size);
  std::memcpy(column.data() + start, bytes.data(), bytes.size());
  return absl::OkStatus();
}

absl::Status ArrayRows::AddScores(size_t scorer, std::string_view bytes) {
  if (scorer >= kMostScorers)
    return InvalidArgument("there are more than {} scorers", kMostScorers);
  if (scorer >= rows_.scores.size()) rows_.scores.resize(scorer + 1);
  return Append(bytes, rows_.scores[scorer].Own(), "scores");
}

absl::Status ArrayRows::AddRaw(const v1::RawArrays& raw) {
  if (form_ == Form::kNone) {
    if (raw.row_count() < 0) return InvalidArgument("raw.row_count is negative");
    promised_rows_ = raw.row_count();
    rows_.segments.names.assign(raw.segment_names().begin(), raw.segment_names().end());
  }
  RB_RETURN_IF_ERROR(Use(Form::kRaw));
  for (int scorer = 0; scorer < raw.scores_size(); ++scorer) {
    RB_RETURN_IF_ERROR(AddScores(scorer, raw.scores(scorer)));
  }
  RB_RETURN_IF_ERROR(Append(raw.labels(), rows_.labels, "labels"));
  RB_RETURN_IF_ERROR(Append(raw.counts(), rows_.counts, "counts"));
  RB_RETURN_IF_ERROR(Append(raw.weights(), rows_.weights, "weights"));
  RB_RETURN_IF_ERROR(Append(raw.subjects(), rows_.subjects, "subjects"));
  return Append(raw.segments(), rows_.segments.codes, "segments");
}

template <typename Request>
absl::Status ArrayRows::AddShared(const Request& request) {
  if (request.has_raw()) RB_RETURN_IF_ERROR(AddRaw(request.raw()));
  if (request.labels_size() + request.scores_size() + request.counts_size() +
          request.weights_size() + request.subjects_size() + request.segments_size() ==
      0) {
    return absl::OkStatus();
  }
  RB_RETURN_IF_ERROR(Use(Form::kPlain));
  std::vector<uint64_t> subjects;
  for (const std::string& name : request.subjects())
    subjects.push_back(SubjectId(CanonicalValue(name)));
  std::vector<uint32_t> segments;
  for (const std::string& name : request.segments()) {
    const auto [place, is_new] = segment_places_.try_emplace(name, segment_places_.size());
    if (is_new) {
      RB_RETURN_IF_ERROR(
          work_.Reserve(2 * (name.size() + 2 * sizeof(std::string)), "the segments' names"));
      rows_.segments.names.push_back(name);
    }
    segments.push_back(place->second);
  }
  RB_RETURN_IF_ERROR(Append(BytesOfArray(request.labels()), plain_labels_, "labels"));
  RB_RETURN_IF_ERROR(Append(BytesOfArray(request.counts()), rows_.counts, "counts"));
  RB_RETURN_IF_ERROR(Append(BytesOfArray(request.weights()), rows_.weights, "weights"));
  RB_RETURN_IF_ERROR(Append(BytesOfArray(subjects), rows_.subjects, "subjects"));
  return Append(BytesOfArray(segments), rows_.segments.codes, "segments");
}

absl::Status ArrayRows::Add(const v1::EvaluateRequest& request) {
  RB_RETURN_IF_ERROR(AddShared(request));
  if (!request.scores().empty()) RB_RETURN_IF_ERROR(AddScores(0, BytesOfArray(request.scores())));
  if (request.bins().empty()) return absl::OkStatus();
  RB_RETURN_IF_ERROR(Use(Form::kBins));
  for (const v1::BinCount& bin : request.bins()) {
    if (bin.positives() < 0 || bin.negatives() < 0 || bin.bin() != bin.bin()) {
      return InvalidArgument(
          "bin {} has {} positives and {} negatives; a bin must be a number, "
          "and its counts 0 or more",
          bin.bin(), bin.positives(), bin.negatives());
    }
    const std::array counts = {static_cast<double>(bin.positives()),
                               static_cast<double>(bin.negatives())};
    RB_RETURN_IF_ERROR(Append(BytesOfArray(std::array<uint8_t, 2>{1, 0}), rows_.labels, "labels"));
    RB_RETURN_IF_ERROR(Append(BytesOfArray(counts), rows_.counts, "counts"));
    RB_RETURN_IF_ERROR(AddScores(0, BytesOfArray(std::array{bin.bin(), bin.bin()})));
  }
  return absl::OkStatus();
}

absl::Status ArrayRows::Add(const v1::CompareRequest& request) {
  RB_RETURN_IF_ERROR(AddShared(request));
  for (int scorer = 0; scorer < request.scores_size(); ++scorer) {
    RB_RETURN_IF_ERROR(AddScores(scorer, BytesOfArray(request.scores(scorer).values())));
  }
  return absl::OkStatus();
}

absl::Status ArrayRows::Add(const LentArrays& lent) {
  RB_RETURN_IF_ERROR(Use(Form::kRaw));
  for (const std::span<const double> scores : lent.scores) {
    RB_RETURN_IF_ERROR(AddScores(rows_.scores.size(), ""));
    rows_.scores.back() = ScoreColumn(scores);
  }
  return Append(BytesOfArray(lent.labels), rows_.labels, "labels");
}

absl::StatusOr<ScoredRows> ArrayRows::Finish(const std::string& positive, bool wants_digest) {
  if (plain_labels_.empty() && rows_.labels.empty()) {
    return InvalidArgument("there are no rows; send a table, labels and scores, or bins");
  }
  if (form_ == Form::kPlain) {
    RB_RETURN_IF_ERROR(work_.Reserve(sizeof(double) * plain_labels_.size(), "the labels"));
    const Column column{.name = "labels", .numbers = {plain_labels_.begin(), plain_labels_.end()}};
    RB_ASSIGN_OR_RETURN(Labels labels, ReadLabels(column, {positive}, work_));
    rows_.labels = std::move(labels.is_positive);
    rows_.input.set_positive(labels.positive);
    if (!labels.note.empty()) rows_.notes.push_back(labels.note);
  } else if (!positive.empty()) {
    return InvalidArgument("`positive` does not apply to raw arrays or bins; leave it out");
  }
  if (form_ == Form::kRaw) RB_RETURN_IF_ERROR(CheckRawCodes(rows_));
  if (promised_rows_ > 0 && promised_rows_ != rows_.labels.size()) {
    return InvalidArgument("raw.row_count is {}, but {} labels came", promised_rows_,
                           rows_.labels.size());
  }
  JoinSpellings(rows_.segments.names, rows_.segments.codes);
  if (auto warning = NearMissWarning("segments", rows_.segments.names, "values"))
    rows_.warnings.push_back(*std::move(warning));
  if (rows_.scores.empty()) rows_.scores.emplace_back();
  rows_.binned = form_ == Form::kBins;
  rows_.input.set_row_count(std::ssize(rows_.labels) / (rows_.binned ? 2 : 1));
  if (wants_digest) rows_.input.set_digest(DigestOfArrays(rows_));
  return std::move(rows_);
}

}  // namespace rankbound::server
