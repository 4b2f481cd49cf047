#pragma once

#include <atomic>
#include <cstdint>
#include <utility>
#include <vector>

#include "server/rpc/call.h"
#include "server/system/entropy.h"
#include "server/workers/ordered_stream.h"

namespace graphkiln {

// Writes what an OrderedStream sends, one message at a time.
template <typename Response, typename Item>
class OrderedCall : public Call<grpc::ServerWriteReactor<Response>>, public Outlet<Item> {
 public:
  using Call<grpc::ServerWriteReactor<Response>>::Call;

  // Picks the seed, and puts it and the version in every message.
  uint64_t Stamp(const auto& request, uint32_t version) {
    response_.set_version(version);
    response_.set_seed(request.has_seed() ? request.seed() : DrawSeed());
    return response_.seed();
  }

  // For the fields that every message shares. Set them before the first Send.
  Response& response() { return response_; }

  bool abandoned() const final { return this->cancelled() || broken_; }

  void Send(std::vector<Item> items, absl::AnyInvocable<void()> sent) final {
    sent_ = std::move(sent);
    more_ = Pack(std::move(items), response_);
    Write();
  }

  void Fail(absl::Status status) final { this->End(refusal_.ok() ? status : refusal_); }

  // NOLINTNEXTLINE(misc-no-recursion): a failed write starts no other.
  void OnWriteDone(bool ok) final {
    if (!ok) broken_ = true;
    if (ok && more_) {
      more_ = Pack({}, response_);
      Write();
    } else if (sent_) {
      std::exchange(sent_, nullptr)();
    } else {
      Fail(absl::CancelledError());
    }
  }

 private:
  // What a stock client accepts.
  static constexpr size_t kMaxMessageBytes = size_t{4} << 20;

  // Fills the next message. True if something is left over for another.
  virtual bool Pack(std::vector<Item> items, Response& response) = 0;

  // NOLINTNEXTLINE(misc-no-recursion): as above.
  void Write() {
    if (const size_t bytes = response_.ByteSizeLong(); bytes > kMaxMessageBytes) {
      refusal_ = absl::FailedPreconditionError(absl::StrCat(
          "one row of the answer needs a message of ", bytes, " bytes, and the limit is ",
          kMaxMessageBytes, "; use shorter ids and labels"));
      OnWriteDone(false);
    } else if (more_ || sent_) {
      this->StartWrite(&response_);
    } else {
      this->EndWith(response_, absl::OkStatus());
    }
  }

  Response response_;
  absl::AnyInvocable<void()> sent_;
  bool more_ = false;
  absl::Status refusal_;  // Why this side broke the stream, if it did.
  std::atomic<bool> broken_ = false;
};

}  // namespace graphkiln
