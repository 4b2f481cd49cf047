// The graphkiln command's grammar. This is the only file that includes CLI11, which compiles
// slowly.
#include <CLI/CLI.hpp>
#include <exception>
#include <functional>
#include <new>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/strings/strip.h"
#include "client/cli/commands.h"
#include "client/cli/interrupts.h"
#include "client/cli/option_flags.h"

namespace graphkiln {
namespace {

using ::google::protobuf::Descriptor;
using ::google::protobuf::Message;
using Command = absl::Status (*)(const Arguments&);

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

int Fail(std::string_view message, int exit_code) {
  Tell(absl::StrCat("graphkiln: ", message));
  return exit_code;
}

// `target` is asked for the message only if the flag is given.
CLI::Option* AddField(CLI::App& app, const Field& field, const std::function<Message*()>& target) {
  const auto set = [&field, target](const std::string& text) {
    const absl::Status status = SetFromFlag(field, text, *target());
    if (!status.ok()) throw CLI::ParseError(std::string(status.message()), kBadUsage);
  };
  const std::string value = FlagValueName(field);
  const std::string help = FlagHelp(field);
  if (value.empty()) return app.add_flag(FlagName(field), help)->each(set);
  CLI::Option* option = app.add_option(FlagName(field), help)->type_name(value)->each(set);
  return field.is_repeated() ? option->delimiter(',')->take_all() : option;
}

CLI::Option* AddField(CLI::App& app, Message& request, std::string_view name) {
  return AddField(app, *request.GetDescriptor()->FindFieldByName(name), [&] { return &request; });
}

// Adds a flag for every field of the options message `request`.`name`.
void AddOptions(CLI::App& app, Message& request, std::string_view name) {
  const Field* holder = request.GetDescriptor()->FindFieldByName(name);
  const auto options = [&request, holder] {
    return request.GetReflection()->MutableMessage(&request, holder);
  };
  const Descriptor& type = *holder->message_type();
  for (int i = 0; i < type.field_count(); ++i) AddField(app, *type.field(i), options);
}

class CommandLine {
 public:
  CommandLine() {
    // Commands inherit these. With fallthrough, global flags work after the command too.
    app_.fallthrough()->require_subcommand(0, 1);
    app_.set_version_flag("--version", GRAPHKILN_VERSION);
    app_.add_option("--server", args_.server, "The server's address")
        ->type_name("HOST:PORT")
        ->envname("GRAPHKILN_SERVER")
        ->capture_default_str();
    app_.add_flag("--json", args_.json, "Print results as JSON");
    Add(app_, "health", Health, "Check that the server is serving");
    AddTrain();
    AddGenerate();
    AddScore();
    AddEvaluate();
    AddModels();
    AddDatasets();
    AddJobs();
    AddFileCommands();
  }

  int Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& error) {
      const std::string_view cause = absl::StripPrefix(error.what(), "graphkiln: ");
      return Fail(absl::StrCat(cause, " (see --help)"), kBadUsage);
    }
    if (command_ == nullptr) return Fail("give a command: " + NextWords(), kBadUsage);
    const absl::Status status = command_(args_);
    if (status.ok()) return 0;
    if (const int signal = InterruptingSignal()) return 128 + signal;
    return Fail(status.message(), kFailure);
  }

 private:
  // The commands that could follow those given.
  std::string NextWords() {
    CLI::App* last = &app_;
    while (!last->get_subcommands().empty()) last = last->get_subcommands().front();
    return absl::StrJoin(last->get_subcommands({}), ", ",
                         [](std::string* out, CLI::App* app) { *out += app->get_name(); });
  }

  CLI::App& Add(CLI::App& parent, const std::string& name, Command command,
                const std::string& help) {
    return *parent.add_subcommand(name, help)->callback([this, command] { command_ = command; });
  }

  // For a command whose one argument is `what`.
  CLI::App& Add(CLI::App& parent, const std::string& name, const std::string& what, Command command,
                const std::string& help) {
    CLI::App& app = Add(parent, name, command, help);
    const bool versioned = what == "MODEL" || what == "DATASET";
    app.add_option(what, args_.name, versioned ? "NAME or NAME@VERSION" : "")
        ->required()
        ->type_name("");
    return app;
  }

  static CLI::Option* AddPaths(CLI::App& app, const std::string& flag, Paths& paths,
                               const std::string& help = "Graph files or folders, as one set") {
    return app.add_option(flag, paths, help)->type_name("PATH");
  }

  CLI::Option* AddOut(CLI::App& app, const std::string& flag, const std::string& help) {
    const auto set = [this, flag](const std::string& path) {
      if (path.empty()) throw CLI::ParseError(flag + " is empty, but must name a file", kBadUsage);
      args_.out = path == "-" ? kStandardOutput : path;
    };
    return app.add_option(flag, help)->type_name("FILE")->each(set);
  }

  void AddFormat(CLI::App& app) {
    app.add_option("--format", args_.format, "Write as if the file had this ending, such as jsonl");
  }

  static void AddEitherWay(CLI::App& app, const std::string& yes, const std::string& no,
                           std::optional<bool>& value, const std::string& yes_help,
                           const std::string& no_help) {
    CLI::Option* first = app.add_flag_callback(yes, [&value] { value = true; }, yes_help);
    app.add_flag_callback(no, [&value] { value = false; }, no_help)->excludes(first);
  }

  static CLI::Option* AddColumn(CLI::App& app, const std::string& flag, auto& value,
                                const std::string& help) {
    return app.add_option(flag, value, help)->type_name("COLUMN");
  }

  // For every command that reads graph files.
  void AddReading(CLI::App& app) {
    ReadOptions& options = args_.reading;
    AddColumn(app, "--source-column", options.source_column,
              "Where an edge list's edges start: a name, or a position from 1");
    AddColumn(app, "--target-column", options.target_column, "Where they end");
    AddColumn(app, "--weight-column", options.weight_column, "Their weights, or none");
    AddEitherWay(app, "--header", "--no-header", options.header,
                 "An edge list's first row names its columns", "Its first row is an edge");
    AddEitherWay(app, "--directed", "--undirected", options.directed,
                 "Read edges as directed, whatever a file says", "Read them as undirected");
  }

  // For every command that takes one network.
  void AddNetwork(CLI::App& app) {
    NetworkFiles& files = args_.network;
    const auto add_file = [&](const std::string& flag, std::string& path, const std::string& help) {
      return app.add_option(flag, path, help)->type_name("FILE");
    };
    CLI::Option* edges = add_file("--edges", files.edges, "One network, in any graph format");
    for (CLI::Option* option : {
             add_file("--features", files.features, "A table with ids, or a .npy or .mtx matrix"),
             add_file("--nodes", files.nodes, "A table with id, and perhaps label and split"),
             AddColumn(app, "--id-column", files.id_column, "The tables' ids. Default: id."),
             AddColumn(app, "--label-column", files.label_column,
                       "Labels in --nodes. Default: label."),
             AddColumn(app, "--feature-columns", files.feature_columns,
                       "Features in --features, or else in --nodes, with commas between")
                 ->delimiter(','),
         }) {
      option->needs(edges);
    }
  }

  void AddSource(CLI::App& app) {
    AddPaths(app, "--graphs", args_.graphs);
    AddReading(app);
    app.add_option("--dataset", args_.dataset, "A stored dataset, in place of --graphs")
        ->type_name("NAME[@VERSION]");
  }

  void AddTrain() {
    CLI::App& train = *app_.add_subcommand("train", "Train a model on your graphs");
    const auto& families = *v1::TrainRequest::descriptor()->FindOneofByName("family");
    for (int i = 0; i < families.field_count(); ++i) {
      const Field* family = families.field(i);
      const std::string name(family->name());
      CLI::App& app = Add(train, name, "NAME", Train, "Train a " + name + " model");
      app.preparse_callback([this, family](size_t /*arguments*/) {
        v1::TrainRequest::GetReflection()->MutableMessage(&args_.train, family);
      });
      AddSource(app);
      app.add_flag("--detach", args_.detach, "Print the job's id and leave it running");
      AddField(app, args_.train, "request_id");
      AddOptions(app, args_.train, "options");
      AddOptions(app, args_.train, name);
    }
  }

  void AddGenerate() {
    CLI::App& app = Add(app_, "generate", "MODEL", Generate, "Sample graphs from a model");
    AddField(app, args_.generate, "count")->description("How many graphs. Default: 1.");
    AddField(app, args_.generate, "seed")->description(kSeedHelp);
    AddOut(app, "--out", "Its ending gives the format. Default: graph6 on standard output.");
    AddFormat(app);
    AddOptions(app, args_.generate, "options");
  }

  void AddScore() {
    CLI::App& app = Add(app_, "score", "MODEL", Score, "Estimate each graph's log-likelihood");
    AddSource(app);
    AddField(app, args_.score, "orders");
    AddField(app, args_.score, "seed")->description(kSeedHelp);
    AddOut(app, "--out", "A .csv or .json file. Default: standard output.");
  }

  void AddEvaluate() {
    CLI::App& app = Add(app_, "evaluate", Evaluate, "Measure how close graphs are to real ones");
    AddPaths(app, "--reference", args_.reference, "The real graphs")->required();
    AddPaths(app, "--generated", args_.generated, "The graphs to judge");
    app.add_option("--model", args_.name, "Judge samples of this model, in place of --generated")
        ->type_name("NAME[@VERSION]");
    AddPaths(app, "--training", args_.training, "What the generator learned from");
    AddReading(app);
    AddField(app, args_.evaluate, "kernel")->description("The MMD kernel. Default: emd.");
    for (const char* name : {"count", "seed", "skip_spectra", "skip_baselines"}) {
      AddField(app, args_.evaluate, name);
    }
    AddOut(app, "--report", "Also write an .html page with pictures");
  }

  void AddDelete(CLI::App& parent, const std::string& what, Command command) {
    Add(parent, "delete", what, command, "Delete a version")
        .add_flag("--all-versions", args_.all_versions, "Delete every version");
  }

  void AddModels() {
    CLI::App& models = *app_.add_subcommand("models", "List, show, download or delete models");
    Add(models, "list", ListModels, "List every version of every model");
    Add(models, "show", "MODEL", ShowModel, "Show a model's manifest");
    AddOut(Add(models, "download", "MODEL", DownloadModel, "Fetch a TorchScript archive"), "--out",
           "Default: standard output");
    AddDelete(models, "MODEL", DeleteModel);
  }

  void AddDatasets() {
    CLI::App& datasets = *app_.add_subcommand("datasets", "Put, list, show or delete datasets");
    CLI::App& put = Add(datasets, "put", "NAME", PutDataset, "Store graphs as a new version");
    AddPaths(put, "--graphs", args_.graphs);
    AddNetwork(put);
    AddReading(put);
    Add(datasets, "list", ListDatasets, "List every version of every dataset");
    Add(datasets, "show", "DATASET", ShowDataset, "Show what a dataset holds");
    AddDelete(datasets, "DATASET", DeleteDataset);
  }

  void AddJobs() {
    CLI::App& jobs = *app_.add_subcommand("jobs", "List, watch or cancel training jobs");
    Add(jobs, "list", ListJobs, "List jobs, the newest first");
    Add(jobs, "watch", "ID", WatchJob, "Show a job's progress until it ends");
    Add(jobs, "cancel", "ID", CancelJob, "Stop a job without publishing");
  }

  void AddFileCommands() {
    CLI::App& inspect = Add(app_, "inspect", Inspect, "Say what graph files hold; needs no server");
    AddPaths(inspect, "PATH", args_.graphs);
    AddNetwork(inspect);
    AddReading(inspect);
    CLI::App& convert = Add(app_, "convert", Convert, "Change graphs' format; needs no server");
    AddPaths(convert, "IN", args_.graphs, "A graph file or a folder")
        ->required()
        ->expected(1)
        ->allow_extra_args(false);
    AddOut(convert, "OUT", "Its ending gives the format")->required();
    AddFormat(convert);
    AddReading(convert);
    convert.add_flag("--structure-only", args_.structure_only,
                     "Drop direction, self-loops, ids, labels, weights and features");
  }

  static constexpr const char* kSeedHelp = "Default: drawn at random, and reported.";

  CLI::App app_{"Learns from your graphs, and generates new ones like them.", "graphkiln"};
  Arguments args_;
  Command command_ = nullptr;
};

}  // namespace
}  // namespace graphkiln

int main(int argc, char** argv) try {
  graphkiln::HandleInterrupts();
  // The libraries log what their statuses already say.
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverity::kFatal);
  return graphkiln::CommandLine().Run(argc, argv);
} catch (const std::bad_alloc&) {
  return graphkiln::Fail("out of memory", graphkiln::kFailure);
} catch (const std::exception& error) {
  return graphkiln::Fail(error.what(), graphkiln::kFailure);
}
