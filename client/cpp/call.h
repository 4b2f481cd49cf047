// One RPC, under a client's deadline and stop token. Internal. It hides gRPC's headers, which are
// slow to compile, from the files that make calls.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/cpp/client.h"
#include "google/protobuf/message.h"
#include "graphkiln/v1/store_service.pb.h"
#include "models/graph/chunks.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

// Call one of its methods, once.
class Client::Call {
 public:
  using Message = google::protobuf::Message;

  // Without a path, the RPC is the one of Graphkiln's that takes the request's type.
  explicit Call(const Client& client, std::string path = "");
  ~Call();

  template <typename Response>
  absl::StatusOr<Response> Unary(const Message& request) {
    Write(request, /*last=*/true);
    return ReadOne<Response>();
  }

  // Passes each message to `visit`, until the stream ends or `visit` returns an error.
  template <typename Response>
  absl::Status ReadAll(const Message& request, auto visit) {
    Write(request, /*last=*/true);
    absl::Status status;
    Response response;
    while (status.ok() && Read(response)) status = visit(response);
    if (!status.ok()) Cancel();
    status.Update(Finish());
    return status;
  }

  // Sends the graphs in copies of a request that has the fields `chunk` and `last`.
  template <typename Response>
  absl::StatusOr<Response> SendChunks(auto request, std::vector<Graph> graphs) {
    Chunker chunker;
    for (Graph& graph : graphs) chunker.Add(std::move(graph));
    do {
      *request.mutable_chunk() = chunker.Take();
      request.set_last(chunker.empty());
    } while (Write(request, request.last()) && !request.last());
    return ReadOne<Response>();
  }

 private:
  struct State;

  template <typename Response>
  absl::StatusOr<Response> ReadOne() {
    Response response;
    const bool answered = Read(response);
    GK_RETURN_IF_ERROR(Finish());
    if (!answered) return absl::InternalError("the server's reply was missing or unreadable");
    return response;
  }

  // Each is false once the stream has ended.
  bool Write(const Message& request, bool last);
  bool Read(Message& response);
  void Cancel();
  absl::Status Finish();

  std::string path_;
  std::unique_ptr<State> state_;
};

// Every item of a paged list.
template <typename Request, typename Response, typename Item>
absl::StatusOr<std::vector<Item>> Client::ReadPages(
    const google::protobuf::RepeatedPtrField<Item>& (Response::*items)() const) const {
  std::vector<Item> all;
  Request request;
  do {
    GK_ASSIGN_OR_RETURN(const Response page, Call(*this).Unary<Response>(request));
    all.insert(all.end(), (page.*items)().begin(), (page.*items)().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return all;
}

}  // namespace graphkiln
