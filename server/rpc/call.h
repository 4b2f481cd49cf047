// What every call has in common: its lifetime, its admission, its memory and its status.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/server_callback.h"
#include "models/graph/memory_budget.h"
#include "server/rpc/backend.h"
#include "server/system/text.h"

namespace graphkiln {

// What a handler knows of its call. `method` must outlive the server: use __func__.
struct CallInfo {
  Backend& backend;
  grpc::CallbackServerContext* context;
  std::string_view method;
};

// A gRPC reactor that lives until gRPC and all other holders are done with it. Make one with
// StartCall, and end it exactly once. Its request stays valid until then.
template <typename Reactor>
class Call : public Reactor {
 public:
  explicit Call(const CallInfo& info) : info_(info) {}

  Backend& backend() const { return info_.backend; }

  // The working memory that the call holds for its inputs.
  MemoryLease& memory() { return memory_; }

  // Whether the client has cancelled, gone away or passed its deadline.
  bool cancelled() const { return cancelled_; }

  void End(const absl::Status& status) { this->Finish(Conclude(status)); }

  // Ends a stream of replies, with the last one, in a single operation.
  void EndWith(const auto& response, const absl::Status& status) {
    this->StartWriteAndFinish(&response, grpc::WriteOptions(), Conclude(status));
  }

  // Checks the caller and takes one of `admission`'s places, or ends the call and returns false.
  bool Open(std::shared_ptr<Call> self, Admission& admission) {
    self_ = std::move(self);
    const absl::Status known = backend().gate.Authenticate(*info_.context);
    absl::StatusOr<Admission::Ticket> ticket = known.ok() ? admission.Admit() : known;
    if (!ticket.ok()) {
      End(ticket.status());
      return false;
    }
    ticket_ = *std::move(ticket);
    return true;
  }

  void OnCancel() final { cancelled_ = true; }
  void OnDone() final { const std::shared_ptr<Call> last_use = std::move(self_); }

 private:
  // The one place where a status becomes gRPC's, whose codes have the same numbers.
  grpc::Status Conclude(absl::Status status) {
    if (absl::IsCancelled(status) &&
        info_.context->deadline() <= std::chrono::system_clock::now()) {
      status = absl::DeadlineExceededError("the call passed its deadline");
    }
    backend().gate.Record(*info_.context, info_.method, request_id_, status,
                          absl::FromChrono(std::chrono::steady_clock::now() - start_));
    return {static_cast<grpc::StatusCode>(status.code()), BoundedText(status.message())};
  }

  const CallInfo info_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const std::string request_id_ = Gate::Identify(*info_.context);
  MemoryLease memory_;
  std::shared_ptr<Call> self_;
  Admission::Ticket ticket_;
  std::atomic<bool> cancelled_ = false;
};

// Makes a call of type T and, if it is admitted, passes it to `begin` as a shared_ptr. Returns what
// the handler should return.
template <typename T>
T* StartCall(const CallInfo& info, Admission& admission, auto begin) {
  const auto call = std::make_shared<T>(info);
  if (call->Open(call, admission)) begin(call);
  return call.get();
}

// Answers a unary call with `answer`, which may block.
inline grpc::ServerUnaryReactor* AnswerFromDisk(const CallInfo& info,
                                                absl::AnyInvocable<absl::Status()> answer) {
  using UnaryCall = Call<grpc::ServerUnaryReactor>;
  return StartCall<UnaryCall>(info, info.backend.other_calls, [&](const auto& call) {
    info.backend.disk.Post([call, answer = std::move(answer)]() mutable {
      call->End(call->cancelled() ? absl::CancelledError() : answer());
    });
  });
}

}  // namespace graphkiln
