// Usage: consumer HOST:PORT FILE. Writes one generated grid to the file.
#include <iostream>

#include "graphkiln/client/cpp/client.h"
#include "graphkiln/client/formats/graph_files.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  graphkiln::v1::GenerateGraphsRequest request;
  request.set_model("grid");
  request.set_count(1);
  request.set_seed(1);
  const auto samples = graphkiln::Client(argv[1]).GenerateGraphs(request);
  const absl::Status status =
      samples.ok() ? graphkiln::WriteGraphs(samples->graphs, argv[2]) : samples.status();
  if (status.ok()) return 0;
  std::cerr << status << '\n';
  return 1;
}
