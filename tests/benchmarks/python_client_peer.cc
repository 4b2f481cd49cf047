// Times EmbedNodes from the C++ client: python_client_peer ADDRESS MODEL DATASET IDS CALLS
// It asks for the nodes 0 to IDS - 1, or for all if IDS is 0, and prints each call's seconds.
#include <chrono>
#include <iostream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "client/cpp/client.h"

int main(int argc, char** argv) {
  int ids = 0;
  int calls = 0;
  if (argc != 6 || !absl::SimpleAtoi(argv[4], &ids) || !absl::SimpleAtoi(argv[5], &calls)) {
    std::cerr << "usage: python_client_peer ADDRESS MODEL DATASET IDS CALLS\n";
    return 2;
  }
  const graphkiln::Client client(argv[1]);
  graphkiln::v1::EmbedNodesRequest request;
  request.set_model(argv[2]);
  request.mutable_data()->mutable_dataset()->set_name(argv[3]);
  for (int id = 0; id < ids; ++id) request.add_ids(absl::StrCat(id));

  // Call 0 connects, and isn't counted.
  for (int call = 0; call <= calls; ++call) {
    const auto start = std::chrono::steady_clock::now();
    if (const absl::Status status = client.EmbedNodes(request).status(); !status.ok()) {
      std::cerr << status << "\n";
      return 1;
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (call > 0) std::cout << taken.count() << "\n";
  }
}
