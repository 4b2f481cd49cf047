#include "server/rpc/transfer_calls.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "models/graph/chunks.h"
#include "models/graph/names.h"
#include "models/graph/status_macros.h"
#include "models/graph/validate.h"
#include "server/store/aliases.h"
#include "server/store/dataset_appender.h"
#include "server/store/dataset_writer.h"

namespace graphkiln {
namespace {

// What an uploaded graph takes while it is joined, cleaned and indexed. Nodes are counted apart,
// because one with no edge takes no room in a message.
constexpr uint64_t kCopies = 3;
constexpr uint64_t kBytesOfNode = 16;

// What PutDataset does with its graphs.
struct Put {
  using Request = v1::PutDatasetRequest;
  using Response = v1::PutDatasetResponse;
  // It writes each graph out when the next is whole.
  static constexpr bool kHoldsEveryGraph = false;

  absl::Status Open(const Store& store, std::string_view /*name*/) {
    GK_ASSIGN_OR_RETURN(writer, DatasetWriter::Create(store));
    return absl::OkStatus();
  }
  absl::Status Publish(Backend& backend, std::string_view name, Response& response) const {
    GK_ASSIGN_OR_RETURN(*response.mutable_dataset(), writer->Publish(backend.store, name));
    return absl::OkStatus();
  }

  std::unique_ptr<DatasetWriter> writer;
};

// What AppendDataset does with its graphs.
struct Append {
  using Request = v1::AppendDatasetRequest;
  using Response = v1::AppendDatasetResponse;
  static constexpr bool kHoldsEveryGraph = true;

  absl::Status Open(const Store& store, std::string_view name) {
    writer = std::make_unique<DatasetAppender>();
    return store.datasets().Resolve(name, 0).status();
  }
  absl::Status Publish(Backend& backend, std::string_view name, Response& response) const {
    GK_ASSIGN_OR_RETURN(response, std::move(*writer).Publish(backend.store, backend.graphs, name));
    return absl::OkStatus();
  }

  std::unique_ptr<DatasetAppender> writer;
};

template <typename Action>
class UploadCall final : public Call<grpc::ServerReadReactor<typename Action::Request>> {
 public:
  using UploadCall::Call::Call;

  void Begin(Action::Response& response) {
    response_ = &response;
    this->StartRead(&request_);
  }

  void OnReadDone(bool ok) override {
    this->backend().disk.Post([this, ok] {
      const absl::Status status = ok ? Absorb() : Publish();
      if (ok && status.ok()) {
        this->StartRead(&request_);
        return;
      }
      action_.writer.reset();  // Removes what wasn't published, here where it may block.
      joiner_ = {};
      this->memory().Release();
      this->End(status);
    });
  }

 private:
  absl::Status Absorb() {
    if (saw_last_)
      return absl::InvalidArgumentError("a message came after the one with `last` set");
    saw_last_ = request_.last();
    if (name_.empty()) {
      GK_RETURN_IF_ERROR(ValidateName("name", request_.name()));
      name_ = request_.name();
      GK_RETURN_IF_ERROR(action_.Open(this->backend().store, name_));
    }
    const uint64_t chunk_bytes = kCopies * request_.chunk().SpaceUsedLong();
    GK_RETURN_IF_ERROR(Hold(this->memory().bytes() + chunk_bytes));
    std::vector<Graph> graphs;
    GK_RETURN_IF_ERROR(joiner_.Add(std::move(*request_.mutable_chunk()), graphs));
    for (Graph& graph : graphs) {
      // One with too many nodes is about to be refused for that.
      const uint64_t node_bytes =
          graph.node_count() > kMaxNodes ? 0 : kBytesOfNode * graph.node_count();
      const bool is_only_one_held = !Action::kHoldsEveryGraph && &graph == &graphs.back();
      GK_RETURN_IF_ERROR(
          Hold(node_bytes + (is_only_one_held ? chunk_bytes + kCopies * graph.SpaceUsedLong()
                                              : this->memory().bytes())));
      GK_RETURN_IF_ERROR(action_.writer->Add(std::move(graph)));
    }
    return absl::OkStatus();
  }

  absl::Status Hold(uint64_t bytes) { return this->memory().Resize(bytes, "the upload"); }

  absl::Status Publish() {
    if (this->cancelled()) return absl::CancelledError();
    if (!saw_last_) {
      return absl::InvalidArgumentError(
          "the upload ended before a message with `last` set, so nothing was stored");
    }
    GK_RETURN_IF_ERROR(joiner_.Finish());
    GK_RETURN_IF_ERROR(action_.Publish(this->backend(), name_, *response_));
    this->backend().graphs.Refresh(name_);
    return absl::OkStatus();
  }

  Action::Request request_;
  Action::Response* response_ = nullptr;
  std::string name_;
  ChunkJoiner joiner_;
  Action action_;
  bool saw_last_ = false;
};

class DownloadCall final : public Call<grpc::ServerWriteReactor<v1::DownloadModelResponse>> {
 public:
  using Call::Call;

  // The checksum is verified before the first byte goes out.
  // On an error, ending the call is left to the caller.
  absl::Status Begin(const v1::DownloadModelRequest& request) {
    const VersionedFolder& models = backend().store.models();
    GK_ASSIGN_OR_RETURN(const VersionedName model,
                        Aliases(models).Resolve(request.name(), request.version()));
    GK_ASSIGN_OR_RETURN(const uint32_t version, models.Resolve(model.name, model.version));
    GK_RETURN_IF_ERROR(memory().Resize(models.SizeOf(model.name, version), "the download"));
    GK_ASSIGN_OR_RETURN(VersionedFolder::Contents contents, models.Read(model.name, version));
    response_.set_version(version);
    archive_ = std::move(contents.bytes);
    WriteNext();
    return absl::OkStatus();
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
  return StartCall<UploadCall<Put>>(info, info.backend.other_calls,
                                    [&](const auto& call) { call->Begin(response); });
}

grpc::ServerReadReactor<v1::AppendDatasetRequest>* StartAppendDataset(
    const CallInfo& info, v1::AppendDatasetResponse& response) {
  return StartCall<UploadCall<Append>>(info, info.backend.other_calls,
                                       [&](const auto& call) { call->Begin(response); });
}

grpc::ServerWriteReactor<v1::DownloadModelResponse>* StartDownloadModel(
    const CallInfo& info, const v1::DownloadModelRequest& request) {
  return StartCall<DownloadCall>(info, info.backend.other_calls, [&](const auto& call) {
    info.backend.disk.Post([call, &request] {
      if (const absl::Status status = call->Begin(request); !status.ok()) call->End(status);
    });
  });
}

}  // namespace graphkiln
