#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "models/graph/memory_budget.h"
#include "server/store/datasets.h"

namespace graphkiln {

// ResolveGraphSource, after adding to `memory` what the graphs will take. Blocks on the disk.
absl::StatusOr<std::vector<Graph>> LeaseGraphSource(const Store& store, std::string_view field,
                                                    const v1::GraphSource& source,
                                                    MemoryLease& memory);

}  // namespace graphkiln
