#include <memory>

#include "graphkiln/v1/graph_service.grpc.pb.h"
#include "server/jobs/submit.h"
#include "server/rpc/evaluate_call.h"
#include "server/rpc/generator_calls.h"
#include "server/rpc/links_call.h"
#include "server/rpc/node_calls.h"
#include "server/rpc/services.h"
#include "server/rpc/watch_call.h"

namespace graphkiln {
namespace {

using Context = grpc::CallbackServerContext;

class GraphService final : public v1::GraphService::CallbackService {
 public:
  explicit GraphService(Backend& backend) : backend_(backend) {}

  grpc::ServerWriteReactor<v1::GenerateGraphsResponse>* GenerateGraphs(
      Context* context, const v1::GenerateGraphsRequest* request) override {
    return StartGenerateGraphs({backend_, context, __func__}, *request);
  }

  grpc::ServerWriteReactor<v1::EmbedNodesResponse>* EmbedNodes(
      Context* context, const v1::EmbedNodesRequest* request) override {
    return StartEmbedNodes({backend_, context, __func__}, *request);
  }

  grpc::ServerWriteReactor<v1::ClassifyNodesResponse>* ClassifyNodes(
      Context* context, const v1::ClassifyNodesRequest* request) override {
    return StartClassifyNodes({backend_, context, __func__}, *request);
  }

  grpc::ServerWriteReactor<v1::PredictLinksResponse>* PredictLinks(
      Context* context, const v1::PredictLinksRequest* request) override {
    return StartPredictLinks({backend_, context, __func__}, *request);
  }

  grpc::ServerWriteReactor<v1::TrainResponse>* Train(Context* context,
                                                     const v1::TrainRequest* request) override {
    return WatchCall<v1::TrainResponse>::Start({backend_, context, __func__}, [this, request] {
      absl::StatusOr<std::string> id = SubmitJob(backend_.store, backend_.jobs, *request);
      backend_.runner.Wake();
      return id;
    });
  }

  grpc::ServerWriteReactor<v1::ScoreGraphsResponse>* ScoreGraphs(
      Context* context, const v1::ScoreGraphsRequest* request) override {
    return StartScoreGraphs({backend_, context, __func__}, *request);
  }

  grpc::ServerUnaryReactor* EvaluateGraphs(Context* context,
                                           const v1::EvaluateGraphsRequest* request,
                                           v1::EvaluateGraphsResponse* response) override {
    return StartEvaluateGraphs({backend_, context, __func__}, *request, *response);
  }

 private:
  Backend& backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewGraphService(Backend& backend) {
  return std::make_unique<GraphService>(backend);
}

}  // namespace graphkiln
