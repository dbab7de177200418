#include <string>
#include <vector>

#include "core/base/random.h"
#include "tests/server/monitor/monitor_fixture.h"

namespace rankbound::server {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class MonitorIntake : public MonitorFixture {
 protected:
  absl::StatusOr<v1::AppendResponse> Push(const std::string& csv, std::string_view options = "{}") {
    auto request = FromJson<v1::AppendRequest>(options);
    request.mutable_table()->set_data(csv);
    return Append(request);
  }

  std::vector<std::string> TrackNames(bool of_versions) {
    std::vector<std::string> names;
    const v1::Monitor monitor = Current();
    for (const v1::Reading& reading : of_versions ? monitor.versions() : monitor.segments()) {
      names.push_back(of_versions ? reading.version() : reading.segment());
    }
    return names;
  }

  int64_t MissingScores() { return Current().overall().missing_score_count(); }

  absl::StatusOr<v1::Monitor> CreateWithReference(const std::string& csv, std::string_view json) {
    auto request = FromJson<v1::CreateMonitorRequest>(json);
    request.set_monitor_id("m");
    request.mutable_reference()->set_data(csv);
    return app().monitors().Create(request, unlimited_);
  }
};

TEST_F(MonitorIntake, ASubjectIsTheSameInArraysAndInNamedOrFoundColumns) {
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(Append(R"({"ids": ["a"], "scores": [1], "subjects": ["C7"]})"), IsOk());
  EXPECT_TRUE(Current().has_subjects());
  const auto found = Push("id,score,customer_id\na,1,c7\n").value();
  EXPECT_EQ(found.duplicate_count(), 1);
  EXPECT_THAT(found.warnings(), Contains(HasSubstr(R"("customer_id" was taken as the subjects)")));
  EXPECT_EQ(Push("id,score,x\na,1,c7\n", R"({"subject": "x"})")->duplicate_count(), 1);
  EXPECT_EQ(Push("id,score,customer\na,1,c8\n")->conflict_count(), 1);
  EXPECT_EQ(Push("id,score,customer\na,1,c8\n", R"({"ignore": ["customer"]})")->duplicate_count(),
            1);
  EXPECT_EQ(Push("id,score,customer\na,1,c8\n", R"({"independent_rows": true})")->duplicate_count(),
            1);
}

TEST_F(MonitorIntake, TheNamesChooseAmongSubjectsAndALabelFileNeverContradictsThem) {
  ASSERT_THAT(Create(), IsOk());
  EXPECT_THAT(Push("id,score,merchant_id,card_id,student\na,1,5,6,yes\n")->warnings(),
              Contains(AllOf(HasSubstr(R"("card_id" was taken)"), HasSubstr("merchant_id"),
                             Not(HasSubstr("student")))));
  EXPECT_EQ(Push("id,label,merchant_id\na,1,5\n")->accepted_count(), 1);
  EXPECT_THAT(Push("patient_id,score\np,1\n", R"({"id": "patient_id"})")->warnings(),
              Contains(HasSubstr(R"("patient_id" was taken as the subjects)")));
  EXPECT_EQ(Push("customer_id,score,label\n1,1,0\n1,2,0\n1,3,1\n")->accepted_count(), 3);
}

TEST_F(MonitorIntake, FlagsAndKindsAreNoSubjects) {
  ASSERT_THAT(Create(), IsOk());
  EXPECT_THAT(Push("score,label,student,card,phone\n1,1,Yes,visa,3\n")->warnings(), IsEmpty());
  std::string csv = "score,label,client,store_id\n";
  for (int row = 0; row < 100; ++row)
    csv += fmt::format("{},{},{},{}\n", row, row % 2, row % 3 ? "web" : "app", row / 2);
  EXPECT_THAT(Push(csv)->warnings(), ElementsAre(HasSubstr(R"("store_id" repeats)")));
  EXPECT_FALSE(Current().has_subjects());
}

TEST_F(MonitorIntake, ABatchThatComesAgainWithSubjectsIsStillARepeat) {
  ASSERT_THAT(Create(), IsOk());
  v1::AppendRequest request = HundredRows("");
  request.clear_ids();
  ASSERT_THAT(Append(request), IsOk());
  for (int row = 0; row < 100; ++row) request.add_subjects(std::to_string(row));
  EXPECT_EQ(Append(request)->duplicate_count(), 100);
}

TEST_F(MonitorIntake, CopiesDrawAWarningUnlessTheirIdsShowThem) {
  ASSERT_THAT(Create(), IsOk());
  const auto copied = [](const std::string& prefix, bool share_ids) {
    v1::AppendRequest request;
    for (uint64_t row = 0; row < 1000; ++row) {
      const bool positive = Mix64(row) % 5 == 0;
      for (int copy = 0; copy < (positive ? 4 : 1); ++copy) {
        request.add_ids(fmt::format("{}{}-{}", prefix, row, share_ids ? 0 : copy));
        request.add_scores(static_cast<double>(row));
        request.add_labels(positive);
      }
    }
    return request;
  };
  EXPECT_THAT(Append(copied("a", false))->warnings(), ElementsAre(HasSubstr("oversampled")));
  EXPECT_THAT(Append(copied("b", true))->warnings(), IsEmpty());
  v1::AppendRequest independent = copied("c", false);
  independent.set_independent_rows(true);
  EXPECT_THAT(Append(independent)->warnings(), IsEmpty());
}

TEST_F(MonitorIntake, WeightsAreCheckedOnceTheyMeetTheirClass) {
  ASSERT_THAT(Create(R"({"max_weight": 10.1, "max_positive_weight": 2})"), IsOk());
  EXPECT_THAT(Push("id,score,sample_weight\na,1,11\n"), IsRefused("`max_weight`"));
  EXPECT_THAT(Push("id,score,sample_weight\na,1,inf\n"), IsRefused("line 2"));
  EXPECT_THAT(Push("id,label,sample_weight\na,1,\nb,1,2\n"), IsRefused("no weight"));
  EXPECT_THAT(Push("id,score,weight\na,1,5\n"), IsRefused("`weight=weight`"));
  ASSERT_THAT(Push("id,score,sample_weight\nz,1,1\n"), IsOk());
  EXPECT_FALSE(Current().has_weights());

  ASSERT_THAT(Push("id,score,sample_weight\na,1,10.1\nb,2,\n"), IsOk());
  EXPECT_THAT(Push("id,label\na,1\n"), IsRefused(R"(id "a")"));
  EXPECT_EQ(Push("id,label,sample_weight\na,0,3\n")->conflict_count(), 1);
  EXPECT_EQ(Push("id,label,sample_weight\nb,1,2\n")->accepted_count(), 1);
  EXPECT_TRUE(Current().has_weights());
}

TEST_F(MonitorIntake, ASegmentTooManyCountsAmongAllRowsOnly) {
  ASSERT_THAT(Create(R"({"max_segments": 1})"), IsOk());
  const std::string csv =
      "id,score,label,region,model_version\na,1,0,small,large\nb,2,1,large,large\n"
      "c,3,1,large,v2\nd,4,1," +
      std::string(101, 'x') + ",v2\n";
  const auto response = Push(csv, R"({"by": "region"})").value();
  EXPECT_EQ(response.monitor().overall().positive_count(), 3);
  EXPECT_THAT(response.warnings(),
              AllOf(Contains(HasSubstr("`max_segments` is 1")), Contains(HasSubstr("100 bytes"))));
  EXPECT_THAT(TrackNames(false), ElementsAre("large"));
  EXPECT_THAT(TrackNames(true), ElementsAre("large", "v2"));
  EXPECT_EQ(Push(csv, R"({"by": "region"})")->duplicate_count(), 4);
  EXPECT_EQ(Current().untracked_count(), 2);
}

TEST_F(MonitorIntake, VersionsPastTheLimitShareATrack) {
  ASSERT_THAT(Create(), IsOk());
  for (const char* prefix : {"a", "b"}) {
    v1::AppendRequest request = HundredRows(prefix);
    for (int row = 0; row < 100; ++row) request.add_versions(fmt::format("v{}", row % 25));
    EXPECT_THAT(Append(request)->warnings(), ElementsAre(HasSubstr("and 5 more")));
  }
  EXPECT_THAT(TrackNames(true), AllOf(testing::SizeIs(20), Contains("other")));
  EXPECT_EQ(Current().untracked_count(), 2 * 6 * 4);
}

TEST_F(MonitorIntake, AMissingScoreCountsOnceUntilItComes) {
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(Push("id,label\nearly,1\n"), IsOk());
  const std::string csv = "id,score,label\na,,\nb,NA,1\nearly,,\nc,3,\n";
  const auto first = Push(csv).value();
  EXPECT_THAT(first.warnings(), ElementsAre(HasSubstr("without a score: 3.")));
  EXPECT_EQ(first.monitor().unmatched_count(), 0);
  // Ids are merged, and expire, behind the scenes.
  for (int batch = 0; batch < 20; ++batch) {
    ASSERT_THAT(Push(fmt::format("id,score,label\nx{},1,0\n", batch)), IsOk());
  }
  Restart();
  EXPECT_EQ(Push(csv)->duplicate_count(), 4);
  EXPECT_EQ(Push("id,score,label\nc,,0\n")->accepted_count(), 1);
  EXPECT_EQ(MissingScores(), 3);
  EXPECT_EQ(Push("id,score\nb,5\nearly,6\n")->monitor().overall().positive_count(), 2);
  EXPECT_EQ(MissingScores(), 1);
}

TEST_F(MonitorIntake, MissingScoresNeedNoIdAndNoOtherRow) {
  ASSERT_THAT(Create(R"({"challengers": ["v2"]})"), IsOk());
  EXPECT_EQ(Append(R"({"scores": ["NaN", "NaN"], "labels": [true, false]})")->accepted_count(), 2);
  EXPECT_EQ(Push("score,label\n,1\n")->accepted_count(), 1);
  EXPECT_THAT(Append(R"({"ids": ["a"], "scores": ["NaN"], "challenger": "v2"})")->warnings(),
              ElementsAre(HasSubstr("no score of the challenger")));
  EXPECT_EQ(Push("id,time,score,label\nb,,,1\n")->unmatched_count(), 1);
  EXPECT_EQ(MissingScores(), 3);
}

TEST_F(MonitorIntake, OnlyABatchThatIsSortedByScoreKeepsItsWindowOpen) {
  ASSERT_THAT(Create(R"({"window": "3600s"})"), IsOk());
  ASSERT_THAT(Append(RowsOfHoursAgo(3)), IsOk());
  for (const int hours : {2, 1}) {
    v1::AppendRequest request = RowsOfHoursAgo(hours);
    for (int row = 0; row < 100; ++row) request.set_scores(row, hours == 1 ? row / 2 : -row);
    ASSERT_THAT(Append(request), IsOk());
  }
  After(60);
  std::vector<bool> is_final;
  for (const v1::Reading& reading : Readings()) is_final.push_back(reading.window_final());
  EXPECT_THAT(is_final, ElementsAre(true, false, false));
}

TEST_F(MonitorIntake, APromotedChallengersColumnHoldsTheChampionsScores) {
  ASSERT_THAT(Create(R"({"challengers": ["v2"]})"), IsOk());
  ASSERT_THAT(Push("id,score,v2,label\na,1,2,0\n"), IsOk());
  ASSERT_THAT(Update(R"({"promote": "v2"})"), IsOk());
  ASSERT_THAT(Push("id,score,v2,label\nb,3,4,0\n"), IsOk());
  EXPECT_EQ(Append(R"({"ids": ["b"], "scores": [4], "challenger": "v2"})")->duplicate_count(), 1);
  EXPECT_EQ(Append(R"({"ids": ["b"], "scores": [3]})")->conflict_count(), 1);
  EXPECT_THAT(TrackNames(true), Contains("v2"));
}

TEST_F(MonitorIntake, AReferenceCountsASubjectOnceAWindow) {
  const auto table = [](int days) {
    std::string csv = "card_id,time,score\n";
    for (int row = 0; row < 600; ++row) {
      csv += fmt::format("{},{},{}\n", row / 10, kStartSeconds + row % days * kOneDay, row);
    }
    return csv;
  };
  EXPECT_THAT(CreateWithReference(table(1), "{}"), IsRefused("has 60 once each subject"));
  EXPECT_THAT(CreateWithReference(table(2), "{}")->notes(), Contains(HasSubstr("once a window")));
}

TEST_F(MonitorIntake, AReferenceKeepsTheSegmentsThatHaveEnoughScores) {
  std::string csv = "p,region\n,north\n";
  for (int row = 0; row < 199; ++row)
    csv += fmt::format("{},{}\n", row, row % 2 ? "south" : "north");
  EXPECT_THAT(CreateWithReference("score\n1\n2\n", "{}"), IsRefused("at least 100 scores"));
  EXPECT_THAT(CreateWithReference(csv, R"({"score": "p", "by": "region"})"),
              IsRefused("`max_segments`"));
  const auto created = CreateWithReference(
      csv, R"({"score": "p", "by": "region", "settings": {"max_segments": 2, "threshold": 190}})");
  ASSERT_THAT(created, IsOk());
  EXPECT_THAT(created->notes(), Contains(HasSubstr("south")));
  const v1::Monitor monitor =
      Push("score,label,region\n1,0,north\n2,1,south\n", R"({"by": "region"})")->monitor();
  EXPECT_TRUE(monitor.overall().has_reference());
  ASSERT_EQ(monitor.segments_size(), 2);
  for (const v1::Reading& reading : monitor.segments()) {
    EXPECT_EQ(reading.has_reference(), reading.segment() == "north");
  }
}

}  // namespace
}  // namespace rankbound::server
