#include "client/cpp/monitor_client.h"

#include "server/app/application.h"
#include "server/rpc/rpc_server.h"
#include "server/store/sqlite/sqlite_store.h"
#include "tests/support/helpers.h"

namespace rankbound::client {
namespace {

// A real server on a free loopback port, with one monitor.
class MonitorClientOverTcp : public testing::Test {
 protected:
  void SetUp() override {
    v1::CreateMonitorRequest create;
    create.set_monitor_id("m");
    ASSERT_THAT(client_.Create(create), IsOk());
    request_.set_name("m");
  }

  std::unique_ptr<server::Application> application_ =
      server::Application::Create(server::InMemoryStore().value(), {}).value();
  std::unique_ptr<server::RpcServer> server_ =
      server::RpcServer::Start(*application_, server::ListenAddress{"127.0.0.1", 0}).value();
  MonitorClient client_{Connection::To("127.0.0.1:" + std::to_string(server_->port()))};
  v1::AppendRequest request_;
};

TEST_F(MonitorClientOverTcp, CutsABatchThatNoMessageCouldHold) {
  for (int row = 0; row < 50'000; ++row) {
    request_.add_ids(std::string(90, 'x') + std::to_string(row));
    request_.add_scores(row % 2);
    request_.add_labels(row % 2 == 1);
  }
  ASSERT_GT(request_.ByteSizeLong(), 4U << 20);
  const auto response = client_.Append(request_);
  ASSERT_THAT(response, IsOk());
  EXPECT_EQ(response->accepted_count(), 50'000);
  EXPECT_EQ(response->monitor().overall().auc(), 1);

  request_.mutable_labels()->RemoveLast();
  EXPECT_THAT(client_.Append(request_), IsRefused("differ in length"));
}

TEST_F(MonitorClientOverTcp, NamesAFaultInItsTlsOptions) {
  const MonitorClient client(Connection::To("127.0.0.1:" + std::to_string(server_->port()), {},
                                            TlsOptions{.ca = "/etc/ssl/a-path-and-no-text.pem"}));
  EXPECT_THAT(client.Append(request_), IsRefused("TlsOptions::ca has no certificate"));
}

// Gives one piece of valid rows, and then fails.
class FailingSource final : public ByteSource {
 public:
  absl::Status Read(size_t size, std::string& piece) override {
    if (std::exchange(used_, true)) return absl::DataLossError("the disk failed");
    piece = "label,score\n";
    while (piece.size() < size) piece += "1,1\n";
    return absl::OkStatus();
  }
  bool Rewind() override { return false; }

 private:
  bool used_ = false;
};

TEST_F(MonitorClientOverTcp, AFileThatBreaksOffAddsNoRows) {
  FailingSource source;
  EXPECT_THAT(client_.Append(request_, source), FailsWith(absl::StatusCode::kDataLoss, "disk"));
  EXPECT_EQ(client_.Get("m")->overall().positive_count(), 0);
}

}  // namespace
}  // namespace rankbound::client
