// The commands, and the little that they share. docs/command-line.md describes each.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/console.h"
#include "client/cpp/client.h"
#include "client/formats/network.h"
#include "client/formats/output_file.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

using Paths = std::vector<std::string>;

// A parsed command line. Each command reads the members that its own flags set.
struct Arguments {
  std::string server = "127.0.0.1:50051";
  bool json = false;

  std::string name;  // Of a model, a dataset or a job.
  std::string dataset;
  Paths graphs;
  Paths reference;
  Paths generated;
  Paths training;
  NetworkFiles network;
  ReadOptions reading;
  std::string out;
  std::string format;
  bool detach = false;
  bool all_versions = false;
  bool structure_only = false;

  // Flags made from fields of the API set them here.
  v1::TrainRequest train;
  v1::GenerateGraphsRequest generate;
  v1::ScoreGraphsRequest score;
  v1::EvaluateGraphsRequest evaluate;
};

// file_commands.cc
absl::Status Inspect(const Arguments& args);
absl::Status Convert(const Arguments& args);

// generator_commands.cc
absl::Status Generate(const Arguments& args);
absl::Status Score(const Arguments& args);

// evaluate_command.cc
absl::Status Evaluate(const Arguments& args);

// job_commands.cc
absl::Status Train(const Arguments& args);
absl::Status ListJobs(const Arguments& args);
absl::Status WatchJob(const Arguments& args);
absl::Status CancelJob(const Arguments& args);

// store_commands.cc
absl::Status Health(const Arguments& args);
absl::Status ListModels(const Arguments& args);
absl::Status ShowModel(const Arguments& args);
absl::Status DownloadModel(const Arguments& args);
absl::Status DeleteModel(const Arguments& args);
absl::Status PutDataset(const Arguments& args);
absl::Status ListDatasets(const Arguments& args);
absl::Status ShowDataset(const Arguments& args);
absl::Status DeleteDataset(const Arguments& args);

// A client whose calls Ctrl-C stops.
Client Connect(const Arguments& args);

// Reads the paths as one set, and tells the user what was left unread.
absl::StatusOr<std::vector<Graph>> LoadGraphs(const Paths& paths, const ReadOptions& options);
absl::Status LoadGraphs(const Paths& paths, const ReadOptions& options, v1::GraphSource& source);

// The graphs in args.graphs, or else the one in args.network.
absl::StatusOr<std::vector<Graph>> LoadGraphsOrNetwork(const Arguments& args);

// The graphs in args.graphs, or else the dataset args.dataset.
absl::Status LoadSource(const Arguments& args, v1::GraphSource& source);

// Sets a request's model and version from NAME[@VERSION].
absl::Status SetModel(std::string_view text, auto& request) {
  GK_ASSIGN_OR_RETURN(const VersionedName model, ParseVersionedName("model", text));
  request.set_model(model.name);
  request.set_version(model.version);
  return absl::OkStatus();
}

// Opens args.out, which must be a stream or have one of the endings, or else standard output.
absl::StatusOr<std::unique_ptr<OutputFile>> OpenOutput(
    const Arguments& args, std::initializer_list<std::string_view> endings);

Table SummaryTable(const v1::DataSummary& summary);

}  // namespace graphkiln
