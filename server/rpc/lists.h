// The paged lists. All of this blocks on the disk.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "graphkiln/v1/store_service.pb.h"
#include "server/jobs/board.h"
#include "server/store/store.h"

namespace graphkiln {

absl::StatusOr<v1::Model> DescribeModel(const Store& store, std::string_view name,
                                        uint32_t version);

// A version that can't be read is listed all the same, so that it can be found and deleted.
absl::Status ListModelPage(const Store& store, const v1::ListModelsRequest& request,
                           v1::ListModelsResponse& response);
absl::Status ListDatasetPage(const Store& store, const v1::ListDatasetsRequest& request,
                             v1::ListDatasetsResponse& response);

absl::Status ListAliasPage(const Store& store, const v1::ListAliasesRequest& request,
                           v1::ListAliasesResponse& response);
absl::Status ListJobPage(const Store& store, const JobBoard& jobs,
                         const v1::ListJobsRequest& request, v1::ListJobsResponse& response);

}  // namespace graphkiln
