#include <string>

#include <cmath>
#include "absl/status/statusor.h"
#include "core/base/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/app/model/models.h"
#include "tests/server/application_fixture.h"

namespace rankbound::server {
namespace {

using ::testing::HasSubstr;

class TrainedModels : public ApplicationFixture {
 protected:
  void SetUp() override {
    Restart();
    std::string table = "label,income,leak\n";
    for (int row = 0; row < 200; ++row)
      table += fmt::format("{},{},{}\n", row % 2, 1000 * row + row % 7 + 90'000 * (row % 2),
                           row % 2 * 9 + std::sin(row));
    ASSERT_THAT(Upload("loans", table), IsOk());
  }

  static v1::CreateRunRequest Request(const std::string& more) {
    return FromJson<v1::CreateRunRequest>(
        R"({"dataset": "loans", "model_id": "m", "file_name": "q1/loans.csv",
      "settings": {"kernel": "linear", "scaling": "standard"}, )" +
        more + "}");
  }

  v1::Model Stored(const std::string& id) {
    return app().models().Get(Named<v1::GetModelRequest>(id)).value();
  }

  absl::StatusOr<v1::PredictResponse> Predict(const std::string& table,
                                              const std::string& options) {
    auto request = FromJson<v1::PredictRequest>(options);
    request.set_name("m");
    request.mutable_table()->set_data(table);
    RequestStream<v1::PredictRequest> requests(request);
    v1::PredictResponse whole;
    Work work;
    RB_RETURN_IF_ERROR(app().models().Predict(
        requests,
        [&](const v1::PredictResponse& piece) {
          whole.MergeFrom(piece);
          return absl::OkStatus();
        },
        work));
    return whole;
  }
};

TEST_F(TrainedModels, ARecordKeepsItsDataAndItsWarningsAndIsNotGoodNewsWithThem) {
  ASSERT_THAT(TrainToTheEnd(Request(R"("seed": 2)")), IsOk());
  Restart();
  const v1::Model model = Stored("m");
  EXPECT_EQ(model.training().file_name(), "loans.csv");
  EXPECT_EQ(model.training().row_count(), 100);
  EXPECT_THAT(model.warnings(),
              testing::ElementsAre(HasSubstr("\"leak\" alone separates the classes")));
  EXPECT_EQ(model.view().tone(), v1::TONE_UNSURE);
  EXPECT_EQ(model.view().sections(0).table().rows(0).cells(1), "2023-11-14 22:13:20 UTC");
  EXPECT_EQ(model.importances(0).column(), "leak");
  EXPECT_THAT(app().models().List({}, unlimited_)->models(0).importances(), testing::IsEmpty());
}

TEST_F(TrainedModels, ACoefficientIsWhatOneMoreUnitAddsAndAReasonCountsFromTheMedian) {
  ASSERT_THAT(TrainToTheEnd(Request(R"("ignore": ["leak"])")), IsOk());
  const v1::PredictResponse scored =
      Predict("income\n100000\n150000\nNA\n", R"({"probability": true, "reasons": 2})").value();
  EXPECT_NEAR(scored.scores(1) - scored.scores(0), 50'000 * Stored("m").coefficients(0).value(),
              1e-6);
  EXPECT_NEAR(scored.reasons(0).effects(0), scored.scores(0) - scored.scores(2), 1e-9);
  EXPECT_THAT(scored.reasons(2).columns(), testing::IsEmpty());
  EXPECT_LT(scored.probabilities(0), scored.probabilities(1));
  EXPECT_THAT(Predict("income\n1\n", R"({"reasons": 21})"), IsRefused("1 to 20"));
}

TEST_F(TrainedModels, ARefitIsASecondModelOfAllRowsThatNoCertificateCovers) {
  const v1::Run run = TrainToTheEnd(Request(R"("refit": true)")).value();
  const v1::Model refit = Stored(run.refit_model());
  EXPECT_EQ(refit.name(), "models/m-refit");
  EXPECT_EQ(refit.training().row_count(), 200);
  EXPECT_FALSE(refit.has_certificate());
  EXPECT_THAT(refit.summary(), HasSubstr("not certified"));
  EXPECT_EQ(Stored("m").digest(), run.certificate().model_digest());

  ASSERT_THAT(app().models().Delete(Named<v1::DeleteModelRequest>("m")), IsOk());
  EXPECT_THAT(app().runs().Create(Request(R"("refit": true)")),
              FailsWith(absl::StatusCode::kAlreadyExists, "models/m-refit"));
}

}  // namespace

}  // namespace rankbound::server
