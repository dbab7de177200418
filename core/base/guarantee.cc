#include "core/base/guarantee.h"

#include <algorithm>

namespace rankbound {

void Guarantee::Assume(std::initializer_list<Assumption> more) {
  for (const Assumption& one : more) {
    if (std::find(assumption_ids.begin(), assumption_ids.end(), one.id) != assumption_ids.end()) {
      continue;
    }
    assumption_ids.emplace_back(one.id);
    assumptions.emplace_back(one.sentence);
  }
}

void Guarantee::AssumeAsIn(const Guarantee& other) {
  for (size_t index = 0; index < other.assumptions.size(); ++index) {
    const std::string& sentence = other.assumptions[index];
    if (std::find(assumptions.begin(), assumptions.end(), sentence) != assumptions.end()) {
      continue;
    }
    assumption_ids.push_back(other.assumption_ids[index]);
    assumptions.push_back(sentence);
  }
}

void Guarantee::Replace(const Assumption& assumed, const Assumption& instead) {
  for (size_t index = 0; index < assumption_ids.size(); ++index) {
    if (assumption_ids[index] != assumed.id) continue;
    assumption_ids[index] = instead.id;
    assumptions[index] = instead.sentence;
  }
}

Guarantee FiniteSampleGuarantee(std::string_view method, Delta delta, Sides sides,
                                std::initializer_list<Assumption> assumptions) {
  Guarantee guarantee{.method = std::string(method),
                      .confidence = delta.confidence(),
                      .sides = sides,
                      .kind = GuaranteeKind::kFiniteSample};
  guarantee.Assume(assumptions);
  return guarantee;
}

}  // namespace rankbound
