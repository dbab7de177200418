// Trains a ranker on a server, and prints its certificate.
// usage: train_on_server HOST:PORT FILE LABEL POSITIVE

#include <cstdlib>
#include <iostream>

#include "client/cpp/dataset_client.h"
#include "client/cpp/training_client.h"

namespace {

template <typename T>
T OrExit(absl::StatusOr<T> result) {
  if (!result.ok()) {
    std::cerr << result.status() << '\n';
    std::exit(1);
  }
  return *std::move(result);
}

}  // namespace

int main(int argc, char** argv) {
  namespace client = rankbound::client;
  if (argc != 5) return 2;
  const auto connection = client::Connection::To(argv[1]);
  const auto file = OrExit(client::ByteSource::FromFile(argv[2]));

  rankbound::v1::CreateRunRequest request;
  request.set_dataset(OrExit(client::DatasetClient(connection).Upload({}, *file)).name());
  request.set_label(argv[3]);
  request.set_positive(argv[4]);
  const client::TrainingClient training(connection);
  const auto run = OrExit(training.Wait(OrExit(training.Create(request)).name(), [](auto&) {}));
  std::cout << (run.has_error() ? run.error().message() : run.summary()) << '\n';
  return run.has_error();
}
