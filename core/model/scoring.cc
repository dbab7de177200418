#include "core/model/scoring.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/base/status.h"
#include "core/model/kernel_table.h"
#include "core/model/sparse_scorer.h"

namespace rankbound {
namespace {

// Which way a row goes at a node is a coin toss for the processor, so several walks advance side by
// side without a branch, and one that has reached its leaf stays there.
constexpr size_t kWalks = 8;

template <typename NodesOf, typename RowOf, typename Add>
void WalkTogether(NodesOf nodes_of, RowOf row_of, Add add) {
  std::array<uint32_t, kWalks> places{};
  for (uint32_t moved = 1; moved != 0;) {
    moved = 0;
#pragma GCC unroll 8
    for (size_t walk = 0; walk < kWalks; ++walk) {
      const TreeNode& node = nodes_of(walk)[places[walk]];
      const uint32_t to_the_right = -uint32_t{row_of(walk)[node.feature] > node.threshold};
      const uint32_t child = node.left ^ ((node.left ^ node.right) & to_the_right);
      places[walk] = std::max(places[walk], child);
      moved |= child;
    }
  }
  for (size_t walk = 0; walk < kWalks; ++walk) add(walk, nodes_of(walk)[places[walk]].value);
}

// Each row's sum is taken in the order of the trees, however the walks are grouped.
void AddTrees(std::span<const Tree> trees, FeatureView x, double* out) {
  const size_t grouped = x.rows / kWalks * kWalks;
  for (const Tree& tree : trees) {
    for (size_t first = 0; first < grouped; first += kWalks) {
      WalkTogether([nodes = tree.nodes.data()](size_t) { return nodes; },
                   [rows = x.row(first).data(), width = x.width](size_t walk) {
                     return rows + walk * width;
                   },
                   [&](size_t walk, double value) { out[first + walk] += value; });
    }
  }
  for (size_t row = grouped; row < x.rows; ++row) {
    size_t first = 0;
    for (; first + kWalks <= trees.size(); first += kWalks) {
      WalkTogether([&](size_t walk) { return trees[first + walk].nodes.data(); },
                   [cells = x.row(row).data()](size_t) { return cells; },
                   [&](size_t, double value) { out[row] += value; });
    }
    for (const Tree& tree : trees.subspan(first)) out[row] += tree.Value(x.row(row));
  }
}

// Scores blocks of features with either kind of ranker. Thread-safe.
class BlockScorer {
 public:
  static absl::StatusOr<BlockScorer> Create(const KernelRanker& ranker, Work& work) {
    BlockScorer scorer;
    scorer.coefficients_ = ranker.coefficients;
    if (ranker.is_linear()) return scorer;
    RB_ASSIGN_OR_RETURN(scorer.table_,
                        KernelTable::Create(ranker.kernel, ranker.landmark_rows(), work));
    scorer.operations_ = scorer.table_->operations_per_row();
    return scorer;
  }

  static absl::StatusOr<BlockScorer> Create(const TreeRanker& ranker, Work&) {
    BlockScorer scorer;
    scorer.trees_ = ranker.trees;
    scorer.operations_ = 16 * ranker.trees.size();
    return scorer;
  }

  static absl::StatusOr<BlockScorer> Create(const Model& model, Work& work) {
    return std::visit([&](const auto& ranker) { return Create(ranker, work); }, model.ranker);
  }

  size_t RowsPerBlock(size_t width) const {
    return RowsPerTask(operations_ + 16 * width) / kWalks * kWalks;
  }

  // `out` starts at zero.
  void Score(FeatureView x, double* out) const {
    if (table_) {
      table_->Visit(x, [&](size_t row, std::span<const double> values) {
        out[row] = Dot(values, coefficients_);
      });
    } else if (!coefficients_.empty()) {
      for (size_t row = 0; row < x.rows; ++row) out[row] = Dot(x.row(row), coefficients_);
    }
    AddTrees(trees_, x, out);
  }

 private:
  std::span<const double> coefficients_;
  std::optional<KernelTable> table_;
  std::span<const Tree> trees_;
  size_t operations_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<double>> ScoreRows(const Model& model, std::span<const Column> columns,
                                              std::span<const uint32_t> rows, Work& work) {
  if (model.is_sparse()) {
    const size_t row_count = rows.empty() ? 0 : *std::max_element(rows.begin(), rows.end()) + 1;
    return SparseScorer(model).Score(AsSparseRows(columns, row_count), rows, work);
  }
  RB_ASSIGN_OR_RETURN(const FeatureReader reader, FeatureReader::Create(model.features, columns));
  RB_ASSIGN_OR_RETURN(const BlockScorer scorer, BlockScorer::Create(model, work));
  const size_t width = reader.width();
  std::vector<double> scores(rows.size());
  RB_RETURN_IF_ERROR(InterruptibleRanges(
      rows.size(), scorer.RowsPerBlock(width), work, [&](size_t begin, size_t end) {
        std::vector<float> block((end - begin) * width);
        reader.Read(rows.subspan(begin, end - begin), block.data());
        scorer.Score({block.data(), end - begin, width}, &scores[begin]);
      }));
  return scores;
}

absl::StatusOr<std::vector<double>> ScoreExamples(const Model& model, const Examples& examples,
                                                  std::span<const uint32_t> rows, Work& work) {
  if (model.is_sparse() && examples.sparse)
    return SparseScorer(model).Score(*examples.sparse, rows, work);
  return ScoreRows(model, examples.columns, rows, work);
}

absl::Status ScoreMatrix(const Model& model, const NumberMatrix& matrix,
                         std::span<const uint32_t> columns, std::span<double> scores, Work& work) {
  RB_ASSIGN_OR_RETURN(const BlockScorer scorer, BlockScorer::Create(model, work));
  const size_t width = columns.size();
  return InterruptibleRanges(
      matrix.rows, scorer.RowsPerBlock(width), work, [&](size_t begin, size_t end) {
        std::vector<float> block((end - begin) * width);
        for (size_t index = 0; index < width; ++index) {
          const Feature& feature = model.features[index];
          for (size_t row = begin; row < end; ++row) {
            const double cell = matrix.At(row, columns[index]);
            block[(row - begin) * width + index] = static_cast<float>(
                feature.kind == FeatureKind::kMissing ? std::isnan(cell) : feature.Value(cell));
          }
        }
        std::fill(&scores[begin], &scores[begin] + (end - begin), 0);
        scorer.Score({block.data(), end - begin, width}, &scores[begin]);
      });
}

absl::StatusOr<std::vector<double>> ScoreFeatures(const KernelRanker& ranker, FeatureView x,
                                                  Work& work) {
  RB_ASSIGN_OR_RETURN(const BlockScorer scorer, BlockScorer::Create(ranker, work));
  std::vector<double> scores(x.rows);
  RB_RETURN_IF_ERROR(InterruptibleRanges(
      x.rows, scorer.RowsPerBlock(x.width), work,
      [&](size_t begin, size_t end) { scorer.Score(x.Slice(begin, end), &scores[begin]); }));
  return scores;
}

absl::StatusOr<RankerGeometry> GeometryOf(const KernelRanker& ranker, Work& work) {
  const std::span<const double> own = ranker.coefficients;
  std::vector<double> prior = ranker.prior;
  prior.resize(own.size());
  // The Gram matrix times each set of coefficients. For the linear kernel it is the identity.
  std::vector<double> gram_own = ranker.coefficients;
  std::vector<double> gram_prior = prior;
  double rounding = 0;
  if (!ranker.is_linear()) {
    const FeatureView landmarks = ranker.landmark_rows();
    RB_ASSIGN_OR_RETURN(const KernelTable table,
                        KernelTable::Create(ranker.kernel, landmarks, work));
    std::vector<double> lengths(own.size());
    RB_RETURN_IF_ERROR(
        table.VisitInParallel(landmarks, work, [&](size_t row, std::span<const double> values) {
          gram_own[row] = Dot(values, own);
          gram_prior[row] = Dot<double, double>(values, prior);
          lengths[row] = std::abs(own[row]) * std::sqrt(values[row]);
        }));
    // Large coefficients of both signs cancel. A norm that came out too small would be unsound.
    for (const double length : lengths) rounding += length;
    rounding *= rounding * 1e-15;
  }
  RankerGeometry geometry{
      .norm = std::sqrt(std::max(0.0, Dot<double, double>(own, gram_own)) + rounding)};
  const double lengths =
      geometry.norm * std::sqrt(std::max(0.0, Dot<double, double>(prior, gram_prior)));
  if (lengths > 0) {
    geometry.prior_cosine = std::clamp(Dot<double, double>(own, gram_prior) / lengths, -1.0, 1.0);
  }
  return geometry;
}

}  // namespace rankbound
