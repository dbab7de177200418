#include "client/cpp/request_pieces.h"

#include <gtest/gtest.h>

namespace rankbound::client::internal {
namespace {

constexpr size_t kMostMessageBytes = 4 << 20;

TEST(RequestPiecesTest, ArraysJoinToTheWholeAndOnlyTheFirstHasOptions) {
  v1::EvaluateRequest whole;
  whole.set_confidence(0.9);
  for (int row = 0; row < 600'000; ++row) {
    whole.add_labels(row % 2 ? 1 : -1);
    whole.add_scores(row);
  }
  for (int row = 0; row < 50; ++row) whole.add_segments(std::string(100'000, 'a' + row % 26));
  v1::EvaluateRequest joined;
  int pieces = 0;
  SendInPieces(whole, [&](const v1::EvaluateRequest& piece) {
    EXPECT_LT(piece.ByteSizeLong(), kMostMessageBytes);
    EXPECT_EQ(piece.has_confidence(), pieces++ == 0);
    joined.MergeFrom(piece);
    return true;
  });
  EXPECT_TRUE(joined.SerializeAsString() == whole.SerializeAsString());
}

TEST(RequestPiecesTest, EachScorerKeepsItsPlaceAndAnEndedCallStopsTheRest) {
  v1::CompareRequest whole;
  whole.mutable_raw()->add_scores(std::string(5 << 20, 'a'));
  whole.mutable_raw()->add_scores(std::string(5 << 20, 'b'));
  std::string joined[2];
  SendInPieces(whole, [&](const v1::CompareRequest& piece) {
    EXPECT_LT(piece.ByteSizeLong(), kMostMessageBytes);
    for (int scorer = 0; scorer < piece.raw().scores_size(); ++scorer) {
      joined[scorer] += piece.raw().scores(scorer);
    }
    return true;
  });
  EXPECT_TRUE(joined[0] == whole.raw().scores(0) && joined[1] == whole.raw().scores(1));

  int sent = 0;
  SendInPieces(whole, [&](const v1::CompareRequest&) { return ++sent < 2; });
  EXPECT_EQ(sent, 2);
}

}  // namespace
}  // namespace rankbound::client::internal
