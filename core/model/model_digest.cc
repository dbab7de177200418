#include <bit>
#include <string_view>
#include <utility>

#include "core/base/digest.h"
#include "core/model/model.h"

namespace rankbound {
namespace {

// Every number is a little-endian double, and every list or text follows its length.
class CanonicalBytes {
 public:
  void Add(double number) {
    // Adding 0 turns -0, which a file need not preserve, into 0.
    const auto bits = std::bit_cast<uint64_t>(number + 0.0);
    for (int shift = 0; shift < 64; shift += 8)
      pending_.push_back(static_cast<char>(bits >> shift));
    if (pending_.size() >= 4096) digest_.Add(std::exchange(pending_, {}));
  }
  void AddAll(std::initializer_list<double> numbers) {
    for (const double number : numbers) Add(number);
  }
  void AddText(std::string_view text) {
    Add(text.size());
    pending_ += text;
  }
  template <typename T>
  void AddList(const std::vector<T>& numbers) {
    Add(numbers.size());
    for (const T number : numbers) Add(number);
  }
  std::string Finish() {
    digest_.Add(pending_);
    return digest_.Finish();
  }

 private:
  Digest digest_;
  std::string pending_;
};

void AddTrees(const std::vector<Tree>& trees, CanonicalBytes& bytes) {
  bytes.Add(trees.size());
  for (const Tree& tree : trees) {
    bytes.Add(tree.nodes.size());
    for (const TreeNode& node : tree.nodes) {
      bytes.AddAll(
          {1.0 * node.feature, node.threshold, 1.0 * node.left, 1.0 * node.right, node.value});
    }
  }
}

}  // namespace

std::string ModelDigest(const Model& model) {
  CanonicalBytes bytes;
  bytes.Add(model.features.size());
  for (const Feature& feature : model.features) {
    bytes.AddText(feature.column);
    bytes.Add(static_cast<int>(feature.kind) + (feature.is_date ? 16 : 0));
    bytes.AddText(feature.category);
    bytes.AddAll({feature.fill, feature.log_origin, feature.log_width, feature.center,
                  feature.scale, feature.clip});
    if (feature.table == nullptr) continue;
    bytes.AddList(feature.table->values());
    for (const std::string& category : feature.table->categories()) bytes.AddText(category);
    for (const double code : feature.table->codes()) bytes.Add(code);
  }
  if (model.is_sparse()) bytes.AddList(model.sparse_columns);
  bytes.Add(model.ranker.index());
  if (const KernelRanker* ranker = model.kernel_ranker()) {
    const Kernel& kernel = ranker->kernel;
    bytes.Add(static_cast<int>(kernel.kind));
    if (kernel.kind != KernelKind::kLinear) bytes.Add(kernel.gamma);
    if (kernel.kind == KernelKind::kPolynomial) bytes.AddAll({1.0 * kernel.degree, kernel.offset});
    bytes.AddList(ranker->landmarks);
    bytes.AddList(ranker->coefficients);
    bytes.AddList(ranker->prior);
  } else {
    AddTrees(std::get<TreeRanker>(model.ranker).trees, bytes);
  }
  for (const std::string& word : model.missing_values) bytes.AddText(word);
  return bytes.Finish();
}

}  // namespace rankbound
