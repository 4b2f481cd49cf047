// Sends a request about nodes, however large its graph and its list of ids. Internal.
#pragma once

#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "client/cpp/call.h"
#include "client/cpp/uploads.h"

namespace graphkiln {

// `ids` is the request's own list, with `ids_per_row` for each row. A long one goes in several
// requests, which keep to the versions and the seed of the first. `visit` gets each reply.
template <typename Response>
absl::Status AskInParts(const Client& client, auto& request,
                        google::protobuf::RepeatedPtrField<std::string>& ids, int ids_per_row,
                        auto visit) {
  google::protobuf::RepeatedPtrField<std::string> all;
  all.Swap(&ids);
  Uploads uploads(client);
  if (request.has_data()) GK_RETURN_IF_ERROR(uploads.Shrink(*request.mutable_data()));
  GK_RETURN_IF_ERROR(CheckRoomForAdditions(request));
  const auto pin_and_visit = [&](Response& response) {
    request.set_version(response.version());
    request.set_seed(response.seed());
    if (request.data().has_dataset()) {
      request.mutable_data()->mutable_dataset()->set_version(response.dataset_version());
    }
    if (!uploads.empty()) response.clear_dataset_version();
    return visit(response);
  };
  auto next = all.begin();
  do {
    ids.Clear();
    // Each id takes a few bytes more than its text.
    for (size_t bytes = 0;
         next != all.end() && (bytes < kChunkBytes / 2 || ids.size() % ids_per_row != 0); ++next) {
      bytes += next->size() + 4;
      ids.Add(std::move(*next));
    }
    GK_RETURN_IF_ERROR(Client::Call(client).ReadAll<Response>(request, pin_and_visit));
  } while (next != all.end());
  return absl::OkStatus();
}

}  // namespace graphkiln
