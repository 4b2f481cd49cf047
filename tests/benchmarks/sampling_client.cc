// Times GenerateGraphs from the C++ client: sampling_client ADDRESS MODEL COUNT CALLS [OPTIONS]
// It makes CALLS calls for COUNT graphs each, and prints what it measured as JSON. OPTIONS are
// SamplingOptions, in Protobuf's text format.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "client/cpp/client.h"
#include "google/protobuf/text_format.h"

int main(int argc, char** argv) {
  uint64_t count = 0;
  uint64_t calls = 0;
  graphkiln::v1::GenerateGraphsRequest request;
  if (argc < 5 || argc > 6 || !absl::SimpleAtoi(argv[3], &count) ||
      !absl::SimpleAtoi(argv[4], &calls) || calls == 0 ||
      !google::protobuf::TextFormat::ParseFromString(argc == 6 ? argv[5] : "",
                                                     request.mutable_options())) {
    std::cerr << "usage: sampling_client ADDRESS MODEL COUNT CALLS [OPTIONS]\n";
    return 2;
  }
  const graphkiln::Client client(argv[1]);
  request.set_model(argv[2]);

  double nodes = 0;
  std::vector<double> seconds;
  // Call 0 connects, has the model loaded, and isn't counted.
  for (uint64_t call = 0; call <= calls; ++call) {
    request.set_count(call == 0 ? 1 : count);
    request.set_seed(call);
    const auto start = std::chrono::steady_clock::now();
    const auto result = client.GenerateGraphs(request, [&](const graphkiln::Graph& graph) {
      if (call > 0) nodes += graph.node_count();
      return absl::OkStatus();
    });
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (!result.ok()) {
      std::cerr << result.status() << "\n";
      return 1;
    }
    if (call > 0) seconds.push_back(taken.count());
  }
  std::ranges::sort(seconds);
  absl::PrintF("{\"median_seconds\": %g, \"mean_nodes\": %g}\n", seconds[calls / 2],
               nodes / static_cast<double>(count * calls));
}
