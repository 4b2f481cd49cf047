#pragma once

#include "models/kernels/table.h"
#include "models/walks/training_graph.h"

namespace graphkiln::walks {

// Fills a column of zeros with how ready each node is to gain a link, which walks say little of.
// Its weight is the one that ranks the held-out edges best.
void WritePopularity(const TrainingGraph& graph, int column, kernels::Table& vectors);

}  // namespace graphkiln::walks
