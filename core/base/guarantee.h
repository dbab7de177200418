#ifndef RANKBOUND_CORE_BASE_GUARANTEE_H_
#define RANKBOUND_CORE_BASE_GUARANTEE_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/assumptions.h"
#include "core/base/delta.h"

namespace rankbound {

enum class GuaranteeKind {
  kApproximate,   // Right only in the limit of many rows.
  kFiniteSample,  // Holds at any sample size, for a scorer fixed before the rows were seen.
  kUniform,       // Holds for a whole class of scorers at once, so on training rows too.
  kAnytime,       // Holds at every look at a stream at once.
};

// What a bound promises, and when.
struct Guarantee {
  // Adds the assumptions whose ids are not yet there.
  void Assume(std::initializer_list<Assumption> more);
  // Adds those of `other`. Two sentences may then share an id.
  void AssumeAsIn(const Guarantee& other);
  // Does nothing if the first is not among them.
  void Replace(const Assumption& assumed, const Assumption& instead);

  // Versioned, such as "dominance/1". A change to the numbers it gives takes a new version.
  std::string method;
  double confidence = 0;
  Sides sides = Sides::kBoth;
  GuaranteeKind kind = GuaranteeKind::kApproximate;
  // Whole sentences, for the person who signs off.
  std::vector<std::string> assumptions;
  std::vector<std::string> assumption_ids;  // In the same order.
};

Guarantee FiniteSampleGuarantee(std::string_view method, Delta delta, Sides sides,
                                std::initializer_list<Assumption> assumptions);

struct Bound {
  Interval interval;
  Guarantee guarantee;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_GUARANTEE_H_
