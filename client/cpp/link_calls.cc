// The calls that predict links.
#include <utility>

#include "client/cpp/node_requests.h"

namespace graphkiln {

absl::Status Client::PredictLinks(
    v1::PredictLinksRequest request,
    absl::FunctionRef<absl::Status(const v1::PredictLinksResponse&)> on_rows) const {
  size_t bytes = 0;
  for (const std::string& id : request.candidates()) bytes += id.size() + 2;
  if (bytes > kMaxRequestBytesWithoutIds) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the candidates take %d bytes, and the limit is %d; name fewer, or train on a bipartite "
        "graph, whose other side needs no naming",
        bytes, kMaxRequestBytesWithoutIds));
  }
  const bool paired = !request.pairs().empty();
  return AskInParts<v1::PredictLinksResponse>(
      *this, request, paired ? *request.mutable_pairs() : *request.mutable_ids(), paired ? 2 : 1,
      on_rows);
}

absl::StatusOr<v1::PredictLinksResponse> Client::PredictLinks(
    v1::PredictLinksRequest request) const {
  v1::PredictLinksResponse all;
  GK_RETURN_IF_ERROR(PredictLinks(std::move(request), [&](const v1::PredictLinksResponse& rows) {
    const int before = all.scores_size();
    all.MergeFrom(rows);
    for (int i = all.unknown_rows_size() - rows.unknown_rows_size(); i < all.unknown_rows_size();
         ++i) {
      all.set_unknown_rows(i, before + all.unknown_rows(i));
    }
    return absl::OkStatus();
  }));
  return all;
}

}  // namespace graphkiln
