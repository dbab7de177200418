#ifndef RANKBOUND_CORE_BOUND_OUTCOME_TABLE_H_
#define RANKBOUND_CORE_BOUND_OUTCOME_TABLE_H_

#include <cstdint>
#include <span>
#include <vector>

namespace rankbound {

// A table with a row for each unit of one side and a column for each unit of the other. A unit
// holds any number of weighted scores, and the cell (i, j) is the sum, over i's scores x and j's
// scores y, of weight(x) weight(y) times 1, 1/2 or 0 as x is above, level with or below y.
//
// The cells are never formed: a product with a vector takes time linear in the scores. Immutable.
class OutcomeTable {
 public:
  struct Entry {
    double score = 0;
    uint32_t unit = 0;
    double weight = 1;
  };

  // Each side's entries come from the lowest score up.
  OutcomeTable(std::span<const Entry> of_rows, std::span<const Entry> of_columns);

  // out[i] += factor * sum over j of cell(i, j) in[j]; and the same for the transposed table.
  // `scratch` saves an allocation from call to call.
  void AddProduct(double factor, std::span<const double> in, std::span<double> out,
                  std::vector<double>& scratch) const;
  void AddTransposedProduct(double factor, std::span<const double> in, std::span<double> out,
                            std::vector<double>& scratch) const;

  // What the table keeps, and `scratch` takes, for each entry.
  static constexpr size_t BytesPerEntry() { return sizeof(Placed) + sizeof(double); }

 private:
  // The other side's entries before `below` score lower, and those from there up to `through` tie.
  struct Placed {
    double weight;
    uint32_t unit;
    uint32_t below;
    uint32_t through;
  };

  static std::vector<Placed> Place(std::span<const Entry> own, std::span<const Entry> others);
  // sums[e] is the total of weight * in[unit] over the first e entries.
  static void SumUp(std::span<const Placed> entries, std::span<const double> in,
                    std::vector<double>& sums);

  std::vector<Placed> rows_;
  std::vector<Placed> columns_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_OUTCOME_TABLE_H_
