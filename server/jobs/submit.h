#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "graphkiln/v1/graph_service.pb.h"
#include "server/jobs/board.h"
#include "server/store/store.h"

namespace graphkiln {

inline constexpr size_t kMaxRequestIdBytes = 128;

// Checks a request, queues a job for it and returns the job's id. A request whose request_id has
// been seen, by any server on this store, gets that job instead. Blocks on the disk.
absl::StatusOr<std::string> SubmitJob(const Store& store, JobBoard& board,
                                      const v1::TrainRequest& request);

// The name that a job's previews are published under.
std::string PreviewName(std::string_view model);

}  // namespace graphkiln
