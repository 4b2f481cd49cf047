#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "models/graph/status_macros.h"
#include "server/rpc/call.h"

namespace graphkiln {

// Reads a job for a client. Whoever sees a success gets that model from their next request, even if
// another server ran the job. Blocks on the disk.
inline absl::StatusOr<v1::Job> ReadJob(const Backend& backend, std::string_view id) {
  GK_ASSIGN_OR_RETURN(v1::Job job, backend.jobs.Get(id));
  if (job.state() == v1::JOB_STATE_SUCCEEDED) backend.models.Refresh(job.model());
  return job;
}

// Streams each change in a job's status file, and ends as the job does.
template <typename Response>
class WatchCall final : public Call<grpc::ServerWriteReactor<Response>> {
 public:
  using Call<grpc::ServerWriteReactor<Response>>::Call;

  // `find_job` returns the job's id, and may block.
  static WatchCall* Start(const CallInfo& info, auto find_job) {
    return StartCall<WatchCall>(info, info.backend.other_calls, [&](const auto& call) {
      info.backend.disk.Post([call, find_job] { call->Watch(find_job()); });
    });
  }

  void OnWriteDone(bool ok) override {
    if (ok) {
      PollLater();
    } else {
      this->End(absl::CancelledError());
    }
  }

 private:
  static constexpr absl::Duration kPollInterval = absl::Milliseconds(50);

  static absl::Status EndingOf(const v1::Job& job) {
    if (job.state() == v1::JOB_STATE_SUCCEEDED) return absl::OkStatus();
    if (job.state() == v1::JOB_STATE_CANCELLED) {
      return absl::CancelledError(absl::StrCat("job ", job.id(), " was cancelled"));
    }
    return {static_cast<absl::StatusCode>(job.error_code()), job.error()};
  }

  void Watch(absl::StatusOr<std::string> id) {
    if (id.ok()) {
      id_ = *std::move(id);
      Poll();
    } else {
      this->End(id.status());
    }
  }

  // The call can't end in the meantime, so `this` stays valid.
  void PollLater() {
    this->backend().disk.Post([this] { Poll(); }, kPollInterval);
  }

  void Poll() {
    absl::StatusOr<v1::Job> job = ReadJob(this->backend(), id_);
    if (!job.ok()) {
      this->End(job.status());
    } else if (job->SerializeAsString() != response_.job().SerializeAsString()) {
      Write(*std::move(job));
    } else if (this->cancelled()) {
      this->End(absl::CancelledError());
    } else if (this->backend().stopping) {
      this->End(absl::UnavailableError(absl::StrCat(
          "the server is stopping; job ", id_,
          " will go on from its snapshot, so watch it again on any server of this store")));
    } else {
      PollLater();
    }
  }

  void Write(v1::Job job) {
    *response_.mutable_job() = std::move(job);
    if (HasEnded(response_.job())) {
      this->EndWith(response_, EndingOf(response_.job()));
    } else {
      this->StartWrite(&response_);
    }
  }

  std::string id_;
  Response response_;
};

}  // namespace graphkiln
