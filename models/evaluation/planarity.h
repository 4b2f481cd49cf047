#pragma once

#include "models/graph/adjacency.h"

namespace graphkiln {

bool IsPlanar(const Adjacency& graph);

}  // namespace graphkiln
