#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graphkiln/v1/evaluation.pb.h"
#include "models/evaluation/input.h"

namespace graphkiln {

// The names of the reference's columns of node features that the generated set has too, going by
// the first graph of each that has features. A column with no name goes by its number.
std::vector<std::string> SharedColumns(const EvaluationSets& sets);

// Graphs without the column are passed over. Gives nothing if one set has numbers in it and the
// other categories.
std::optional<v1::FeatureComparison> CompareColumn(const EvaluationSets& sets,
                                                   const std::string& name);

}  // namespace graphkiln
