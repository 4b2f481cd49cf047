// For the tests of node2vec, GraphGAN and links.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "models/families.h"
#include "models/kernels/table.h"
#include "models/table_embedder.h"
#include "tests/models/training/fake_host.h"

namespace graphkiln {

IndexedGraph::Pointer Indexed(Graph graph);

// Entries are uniform in [-1, 1).
kernels::Table RandomTable(size_t rows, int columns, Random& random);

// Groups of nodes in a row, with these chances of a link within and between them.
Graph PlantedGraph(int groups, int size, double within, double between, Random& random);

// `request` is a TrainRequest in Protobuf's text format. The seed is 1, on one thread, unless it
// says otherwise.
TrainingInput InputFor(Graph graph, const std::string& request);

absl::StatusOr<std::shared_ptr<const TableEmbedder>> LoadTable(
    const absl::StatusOr<std::string>& checkpoint);
absl::StatusOr<std::shared_ptr<const TableEmbedder>> TrainTable(Graph graph,
                                                                const std::string& request);

std::vector<float> AllVectors(const Embedder& model);
float ScoreOf(const TableEmbedder& model, uint32_t a, uint32_t b);

// The share of nodes whose best other node is in their own group of a PlantedGraph.
double ShareNearOwnGroup(const TableEmbedder& model, int size);

}  // namespace graphkiln
