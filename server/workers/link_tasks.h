// The work on a question about links, as tasks for the pool.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "models/links/link_query.h"
#include "server/workers/ordered_stream.h"
#include "server/workers/pool.h"

namespace graphkiln {

struct LinkBlock {
  std::vector<links::Link> links;

  size_t ByteSizeLong() const { return links.size() * sizeof(links::Link); }
};

// The most numbers in the vectors that are computed for one query, all of which are held at once.
inline constexpr uint64_t kMaxLinkVectorValues = uint64_t{1} << 28;

// Returns at once, and may use every worker. The query has at least one source, and the vectors
// that it lacks are computed first. The outlet gets nothing if this fails.
absl::Status StartLinks(Pool& pool, links::LinkQuery query, std::vector<uint32_t> fan_out,
                        std::shared_ptr<Outlet<LinkBlock>> outlet);

}  // namespace graphkiln
