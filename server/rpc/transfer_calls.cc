#include "server/rpc/transfer_calls.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "models/graph/chunks.h"
#include "models/graph/names.h"
#include "models/graph/status_macros.h"
#include "server/store/datasets.h"

namespace graphkiln {
namespace {

class UploadCall final : public Call<grpc::ServerReadReactor<v1::PutDatasetRequest>> {
 public:
  using Call::Call;

  void Begin(v1::PutDatasetResponse& response) {
    response_ = &response;
    StartRead(&request_);
  }

  void OnReadDone(bool ok) override {
    backend().disk.Post([this, ok] {
      const absl::Status status = ok ? Absorb() : Publish();
      if (ok && status.ok()) {
        StartRead(&request_);
        return;
      }
      writer_.reset();  // Removes what wasn't published, here where it may block.
      End(status);
    });
  }

 private:
  absl::Status Absorb() {
    if (saw_last_)
      return absl::InvalidArgumentError("a message came after the one with `last` set");
    saw_last_ = request_.last();
    if (writer_ == nullptr) {
      GK_RETURN_IF_ERROR(ValidateName("name", request_.name()));
      name_ = request_.name();
      GK_ASSIGN_OR_RETURN(writer_, DatasetWriter::Create(backend().store));
    }
    std::vector<Graph> graphs;
    GK_RETURN_IF_ERROR(joiner_.Add(std::move(*request_.mutable_chunk()), graphs));
    for (Graph& graph : graphs) GK_RETURN_IF_ERROR(writer_->Add(std::move(graph)));
    return absl::OkStatus();
  }

  absl::Status Publish() {
    if (cancelled()) return absl::CancelledError();
    if (!saw_last_) {
      return absl::InvalidArgumentError(
          "the upload ended before a message with `last` set, so nothing was stored");
    }
    GK_RETURN_IF_ERROR(joiner_.Finish());
    GK_ASSIGN_OR_RETURN(*response_->mutable_dataset(), writer_->Publish(backend().store, name_));
    return absl::OkStatus();
  }

  v1::PutDatasetRequest request_;
  v1::PutDatasetResponse* response_ = nullptr;
  std::string name_;
  ChunkJoiner joiner_;
  std::unique_ptr<DatasetWriter> writer_;
  bool saw_last_ = false;
};

class DownloadCall final : public Call<grpc::ServerWriteReactor<v1::DownloadModelResponse>> {
 public:
  using Call::Call;

  // The checksum is verified before the first byte goes out.
  void Begin(absl::StatusOr<VersionedFolder::Contents> contents) {
    if (!contents.ok()) {
      End(contents.status());
      return;
    }
    response_.set_version(contents->version);
    archive_ = std::move(contents->bytes);
    WriteNext();
  }

  void OnWriteDone(bool ok) override {
    if (ok) {
      WriteNext();
    } else {
      End(absl::CancelledError());
    }
  }

 private:
  void WriteNext() {
    response_.set_data(std::string_view(archive_).substr(sent_, kChunkBytes));
    sent_ += response_.data().size();
    if (sent_ < archive_.size()) {
      StartWrite(&response_);
    } else {
      EndWith(response_, absl::OkStatus());
    }
  }

  v1::DownloadModelResponse response_;
  std::string archive_;
  size_t sent_ = 0;
};

}  // namespace

grpc::ServerReadReactor<v1::PutDatasetRequest>* StartPutDataset(const CallInfo& info,
                                                                v1::PutDatasetResponse& response) {
  return StartCall<UploadCall>(info, info.backend.other_calls,
                               [&](const auto& call) { call->Begin(response); });
}

grpc::ServerWriteReactor<v1::DownloadModelResponse>* StartDownloadModel(
    const CallInfo& info, const v1::DownloadModelRequest& request) {
  return StartCall<DownloadCall>(info, info.backend.other_calls, [&](const auto& call) {
    info.backend.disk.Post([call, &request] {
      call->Begin(call->backend().store.models().Read(request.name(), request.version()));
    });
  });
}

}  // namespace graphkiln
