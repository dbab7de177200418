// The guards that keep a guarantee honest, through the use cases that read tables.

#include "absl/strings/str_replace.h"
#include "core/base/random.h"
#include "core/certify/plan.h"
#include "server/app/model/model_store.h"
#include "server/app/model/models.h"
#include "tests/server/figure/evaluation_fixture.h"

namespace rankbound::server {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Guards : public EvaluationFixture {
 protected:
  v1::Run Train(const std::string& id, const std::string& table, std::string_view options) {
    EXPECT_THAT(Upload(id, table), IsOk());
    auto request = FromJson<v1::CreateRunRequest>(options);
    request.set_dataset(id);
    request.set_model_id(id);
    return TrainToTheEnd(request).value();
  }

  absl::StatusOr<v1::CertifyResponse> Certify(const std::string& model, const std::string& id,
                                              const std::string& table) {
    RB_RETURN_IF_ERROR(Upload(id, table).status());
    auto request = Named<v1::CertifyRequest>(model);
    request.set_dataset(id);
    Work work;
    return app().models().Certify(request, work);
  }

  std::string SubjectIn(const std::string& table, std::string_view options = "{}") {
    return Evaluate(table, options)->input().subject_column();
  }
};

// Every id is different, except that the last row has the first row's if `repeats`.
std::string TableWithIds(std::string_view column, int rows, bool repeats, uint64_t seed = 1) {
  Random random(seed);
  std::string table = fmt::format("{},label,score\n", column);
  for (int row = 0; row < rows; ++row) {
    table += fmt::format("c-{},{},{:.6f}\n", repeats && row + 1 == rows ? 0 : row, row % 2,
                         random.Normal() + row % 2);
  }
  return table;
}

TEST_F(Guards, EvaluateFindsARepeatedSubjectAnywhereInTheFile) {
  EXPECT_EQ(SubjectIn(TableWithIds("customer_id", 150'000, true)), "customer_id");
  for (const char* column : {"patient_id", "userId", "USERID", "Account No", "customer", "id",
                             "patient_code", "loan_number", "email"}) {
    EXPECT_EQ(SubjectIn(TableWithIds(column, 20, true)), column);
    EXPECT_EQ(SubjectIn(TableWithIds(column, 20, false)), "");
  }
}

TEST_F(Guards, RepeatsThatSayNothingAboutSubjectsArePassedOver) {
  const std::string table = TableWithIds("store_id", 20, true);
  EXPECT_EQ(SubjectIn(table, R"({"ignore": ["store_id"]})"), "");
  EXPECT_EQ(SubjectIn(table, R"({"by": "store_id"})"), "");
  EXPECT_EQ(SubjectIn(TableWithIds("paid", 20, true)), "");
  EXPECT_EQ(
      SubjectIn("model_id,user_id,label,score\nv1,,0,1\nv1,,1,2\nv1,NA,1,3\nv1,NA,1,4\nv1,7,0,0\n"),
      "");
}

TEST_F(Guards, TrainAndCertifyFindRepeatedSubjectsInAColumnThatIsNoFeature) {
  const v1::Run run = Train("m", TableWithIds("patient_id", 60, true),
                            R"({"ignore": ["patient_id"], "settings": {"regularization": 1}})");
  EXPECT_THAT(run.certificate().assumption_ids(), Contains("independent-subjects"));
  EXPECT_THAT(Certify("m", "known", TableWithIds("patient_id", 60, true, /*seed=*/2)),
              IsRefused("a subject that the model was trained on"));
  const std::string others =
      absl::StrReplaceAll(TableWithIds("patient_id", 60, true, /*seed=*/2), {{"c-", "d-"}});
  EXPECT_THAT(Certify("m", "fresh", others)->certificate().assumption_ids(),
              Contains("independent-subjects"));
}

TEST_F(Guards, NoUseCaseTakesTheLabelForAScoreOrAFeature) {
  const std::string table = TableWithIds("name", 60, false);
  EXPECT_THAT(Evaluate(table, R"({"score": "label"})"), IsRefused("both the label and a score"));
  Train("m", table, R"({"ignore": ["name"], "settings": {"regularization": 1}})");
  Work work;
  EXPECT_THAT(
      app().models().Certify(
          FromJson<v1::CertifyRequest>(R"({"name": "m", "dataset": "m", "label": "score"})"), work),
      IsRefused("both the label and a feature"));
}

TEST_F(Guards, WeightsAreNeverOfferedAsCountsAndAreBlamedForAnEmptyClass) {
  const absl::Status gate =
      Evaluate("label,score,w\n1,2,3\n0,1,4\n0,0,5\n", R"({"weight": "w", "at_least": 0.5})")
          .status();
  EXPECT_THAT(gate, IsRefused("`max_weight`"));
  EXPECT_THAT(std::string(gate.message()), Not(HasSubstr("count")));
  EXPECT_THAT(Evaluate("label,score,w\n1,2,0\n1,3,0\n0,1,2.5\n", R"({"weight": "w"})"),
              IsRefused("every positive row (2 of the 3 rows) has a weight of 0"));
}

TEST_F(Guards, ACertificateCarriesTheAssumptionsOfItsMethodAndItsOwn) {
  const v1::Run run = Train("m", TableWithIds("who", 200, true),
                            R"({"subject": "who", "settings": {"regularization": 1}})");
  EXPECT_THAT(run.certificate().assumption_ids(),
              ElementsAre("independent-subjects", "rows-weigh-equally", "subject-class-rows-fixed",
                          "scorer-fixed", "options-fixed", "neutral-subject-names"));
  EXPECT_EQ(run.certificate().assumptions_size(), 6);
  EXPECT_THAT(run.training_bounds(0).assumption_ids(), Contains("one-row-a-subject"));
}

// With no hold-out the coefficients come from the counted rows, but nothing else may.
TEST_F(Guards, CountedRowsDecideNeitherFeaturesNorKernel) {
  constexpr uint32_t kRows = 120;
  Examples labels;
  for (uint32_t row = 0; row < kRows; ++row) labels.is_positive.push_back(row % 2);
  Work work;
  const RowSet pilot = SplitRows(labels, {.pilot_share = 0.3, .seed = 1}, work)->pilot;
  for (const bool json : {false, true}) {
    std::vector<std::string> frames;
    for (const uint64_t seed_of_counted : {1, 2}) {
      std::string table;
      for (uint32_t row = 0; row < kRows; ++row) {
        Random random(
            std::count(pilot.rows.begin(), pilot.rows.end(), row) > 0 ? 0 : seed_of_counted, row);
        const double value = random.Normal();
        const uint64_t token = 2 + random.Below(1000);
        table += json
                     ? fmt::format(R"({{"{2}": 1, "label": {0}, "1": {1}}})", row % 2, value, token)
                     : fmt::format("{} 1:{} {}:1", row % 2, value, token);
        table += '\n';
      }
      const std::string id = fmt::format("m{}-{}", json, seed_of_counted);
      Train(id, table,
            R"({"holdout": 0, "settings": {"regularization": 1, "kernel": "KERNEL_RBF"}})");
      const v1::ModelFile file = ModelStore(app().backend()).Load(id, work)->file;
      std::string& frame = frames.emplace_back(std::to_string(file.kernel_ranker().gamma()));
      for (v1::Feature feature : file.features()) {
        feature.clear_missing_share();  // It only guards predict, and enters no score.
        frame += feature.ShortDebugString();
      }
    }
    EXPECT_EQ(frames[0], frames[1]);
    EXPECT_THAT(frames[0], HasSubstr("column"));
  }
}

}  // namespace
}  // namespace rankbound::server
