#ifndef RANKBOUND_SERVER_APP_EVALUATION_FIGURE_MESSAGE_H_
#define RANKBOUND_SERVER_APP_EVALUATION_FIGURE_MESSAGE_H_

#include "absl/status/statusor.h"
#include "core/figure/question.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// The answer to the question, as its message.
absl::StatusOr<v1::Figure> Assess(const Figure& figure, const Question& question);

// Fail, then inconclusive, then pass, then none.
v1::Verdict WorseOf(v1::Verdict a, v1::Verdict b);

// The verdict on all rows, with those on their segments or grades. A part that fails is a fail,
// and with `each_must_pass` a doubt about one is a doubt about all.
template <typename Part>
v1::Verdict WithParts(v1::Verdict verdict, const google::protobuf::RepeatedPtrField<Part>& parts,
                      bool each_must_pass) {
  for (const Part& part : parts) {
    if (part.verdict() == v1::VERDICT_FAIL) return v1::VERDICT_FAIL;
    if (each_must_pass && part.verdict() != v1::VERDICT_PASS)
      verdict = WorseOf(verdict, v1::VERDICT_INCONCLUSIVE);
  }
  return verdict;
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_FIGURE_MESSAGE_H_
