#include "tests/server/connection.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <array>

#include "absl/log/check.h"
#include "google/protobuf/text_format.h"
#include "grpcpp/create_channel.h"
#include "models/graph/chunks.h"
#include "models/graph/status_macros.h"
#include "server/address.h"

namespace graphkiln {
namespace {

template <typename Request>
Request FromText(const std::string& text) {
  Request request;
  Connection::Parse(text, request);
  return request;
}

template <typename Response>
absl::StatusOr<v1::Job> Follow(grpc::ClientContext& context, grpc::ClientReader<Response>& reader,
                               const Connection::Condition& until) {
  v1::Job job;
  for (Response response; reader.Read(&response);) {
    job = response.job();
    if (until && until(job)) {
      context.TryCancel();
      return job;
    }
  }
  GK_RETURN_IF_ERROR(FromGrpc(reader.Finish()));
  return job;
}

}  // namespace

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

Connection::Connection(const std::string& address) {
  const auto channel = grpc::CreateChannel(address, grpc::InsecureChannelCredentials());
  graph = v1::GraphService::NewStub(channel);
  store = v1::StoreService::NewStub(channel);
}

absl::StatusOr<Connection::Generated> Connection::Generate(const std::string& request_text) const {
  grpc::ClientContext context;
  const auto reader =
      graph->GenerateGraphs(&context, FromText<v1::GenerateGraphsRequest>(request_text));
  Generated result;
  ChunkJoiner joiner;
  for (v1::GenerateGraphsResponse response; reader->Read(&response);) {
    result.version = response.version();
    result.seed = response.seed();
    GK_RETURN_IF_ERROR(joiner.Add(response.chunk(), result.graphs));
  }
  GK_RETURN_IF_ERROR(FromGrpc(reader->Finish()));
  return result;
}

absl::StatusOr<std::vector<v1::GraphScore>> Connection::Score(
    const std::string& request_text) const {
  grpc::ClientContext context;
  const auto reader = graph->ScoreGraphs(&context, FromText<v1::ScoreGraphsRequest>(request_text));
  std::vector<v1::GraphScore> scores;
  for (v1::ScoreGraphsResponse response; reader->Read(&response);) {
    scores.insert(scores.end(), response.scores().begin(), response.scores().end());
  }
  GK_RETURN_IF_ERROR(FromGrpc(reader->Finish()));
  return scores;
}

absl::StatusOr<v1::Dataset> Connection::Put(const std::string& name,
                                            const std::vector<Graph>& graphs, bool last) const {
  Chunker chunker;
  for (const Graph& one : graphs) chunker.Add(one);
  grpc::ClientContext context;
  v1::PutDatasetResponse response;
  const auto writer = store->PutDataset(&context, &response);
  v1::PutDatasetRequest request;
  request.set_name(name);
  do {
    *request.mutable_chunk() = chunker.Take();
    request.set_last(last && chunker.empty());
  } while (writer->Write(request) && !chunker.empty());
  writer->WritesDone();
  GK_RETURN_IF_ERROR(FromGrpc(writer->Finish()));
  return response.dataset();
}

absl::StatusOr<v1::Job> Connection::Train(const std::string& request_text,
                                          const Condition& until) const {
  grpc::ClientContext context;
  return Follow(context, *graph->Train(&context, FromText<v1::TrainRequest>(request_text)), until);
}

absl::StatusOr<v1::Job> Connection::Watch(const std::string& id, const Condition& until) const {
  v1::WatchJobRequest request;
  request.set_id(id);
  grpc::ClientContext context;
  return Follow(context, *store->WatchJob(&context, request), until);
}

void Connection::Parse(const std::string& text, google::protobuf::Message& message) {
  CHECK(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
}

std::string Scrape(const std::string& address) {
  const sockaddr_in peer{.sin_family = AF_INET,
                         .sin_port = htons(ParseAddress("address", address).value().port),
                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  PCHECK(connect(connection, reinterpret_cast<const sockaddr*>(&peer), sizeof(peer)) == 0);
  constexpr std::string_view kRequest = "GET /metrics HTTP/1.0\r\n\r\n";
  PCHECK(write(connection, kRequest.data(), kRequest.size()) > 0);
  std::string reply;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(connection, buffer.data(), buffer.size())) > 0;) {
    reply.append(buffer.data(), count);
  }
  close(connection);
  return reply;
}

}  // namespace graphkiln
