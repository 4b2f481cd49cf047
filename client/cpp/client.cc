#include "client/cpp/client.h"

#include <utility>

#include "client/cpp/call.h"
#include "google/protobuf/wrappers.pb.h"

namespace graphkiln {

Client Client::WithDeadline(absl::Time deadline) const {
  Client copy = *this;
  copy.deadline_ = deadline;
  return copy;
}

Client Client::WithStopToken(std::stop_token stop) const {
  Client copy = *this;
  copy.stop_ = std::move(stop);
  return copy;
}

absl::Status Client::CheckHealth() const {
  // gRPC ships no C++ messages for grpc.health.v1, but these two are the same on the wire.
  using Request = google::protobuf::StringValue;
  using Response = google::protobuf::Int32Value;
  constexpr int kServing = 1;
  GK_ASSIGN_OR_RETURN(const Response response,
                      Call(*this, "/grpc.health.v1.Health/Check").Unary<Response>(Request()));
  if (response.value() == kServing) return absl::OkStatus();
  return absl::UnavailableError("the server at " + address() + " isn't serving");
}

}  // namespace graphkiln
