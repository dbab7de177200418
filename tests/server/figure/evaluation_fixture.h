#ifndef RANKBOUND_TESTS_SERVER_FIGURE_EVALUATION_FIXTURE_H_
#define RANKBOUND_TESTS_SERVER_FIGURE_EVALUATION_FIXTURE_H_

#include <string>
#include <string_view>

#include "server/app/evaluation/evaluator.h"
#include "tests/server/application_fixture.h"

namespace rankbound::server {

// Sends a table, with options that are written in JSON.
class EvaluationFixture : public ApplicationFixture {
 protected:
  absl::StatusOr<v1::EvaluateResponse> Evaluate(const std::string& table,
                                                std::string_view options = "{}") {
    auto request = FromJson<v1::EvaluateRequest>(options);
    request.mutable_table()->set_data(table);
    return Send(app().evaluator(), &Evaluator::Evaluate, request);
  }

  absl::StatusOr<v1::CompareResponse> Compare(const std::string& table, std::string_view options,
                                              const std::string& baseline = "") {
    auto request = FromJson<v1::CompareRequest>(options);
    request.mutable_table()->set_data(table);
    if (!baseline.empty()) request.mutable_baseline()->set_data(baseline);
    return Send(app().evaluator(), &Evaluator::Compare, request);
  }
};

// The header, and then `line(0)` to `line(rows - 1)`.
inline std::string TableOfLines(std::string header, int rows,
                                absl::FunctionRef<std::string(int)> line) {
  for (int row = 0; row < rows; ++row) header += "\n" + line(row);
  return header + "\n";
}

}  // namespace rankbound::server

#endif  // RANKBOUND_TESTS_SERVER_FIGURE_EVALUATION_FIXTURE_H_
