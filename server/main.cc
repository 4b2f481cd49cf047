#include <csignal>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "server/import_command.h"
#include "server/jobs/job_process.h"
#include "server/server.h"
#include "server/system/stop_signals.h"

namespace graphkiln {
namespace {

// Adds --some-flag, which GRAPHKILN_SOME_FLAG also sets.
CLI::Option* AddFlag(CLI::App& app, const std::string& name, auto& value, const std::string& help) {
  const std::string variable = absl::AsciiStrToUpper(absl::StrReplaceAll(name, {{"-", "_"}}));
  return app.add_option("--" + name, value, help)->envname("GRAPHKILN_" + variable);
}

// The variables as flags, then the real flags, in the reverse order that CLI11 takes. Left to
// itself, CLI11 would pass over a variable that is empty or invalid.
std::vector<std::string> GatherArguments(const CLI::App& app, std::span<char*> argv) {
  std::vector<std::string> arguments(argv.rbegin(), argv.rend() - 1);
  for (const CLI::Option* flag : app.get_options()) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there are no other threads yet.
    if (const char* value = std::getenv(flag->get_envname().c_str())) {
      arguments.insert(arguments.end(), {value, flag->get_name()});
    }
  }
  return arguments;
}

int Fail(std::string_view message) {
  std::cerr << "graphkiln-server: " << message << '\n';
  return EXIT_FAILURE;
}

int Serve(ServerOptions options) {
  // Blocked before any thread starts, so that they reach only the sigwait below.
  const sigset_t signals = StopSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  options.bundled_models =
      std::filesystem::read_symlink(options.program).parent_path() / "../share/graphkiln/models";
  const absl::StatusOr<std::unique_ptr<Server>> server = Server::Start(options);
  if (!server.ok()) return Fail(server.status().message());
  const std::string metrics = (*server)->metrics_address();
  std::cout << "graphkiln-server listening on " << (*server)->address()
            << (metrics.empty() ? "" : ", metrics on ") << metrics << '\n'
            << std::flush;

  int signal = 0;
  sigwait(&signals, &signal);
  LOG(INFO) << "stopping";
  return EXIT_SUCCESS;
}

int Import(const ServerOptions& options, const std::string& name, const std::string& file) {
  const absl::StatusOr<uint32_t> version = ImportModel(options.store, name, file);
  if (!version.ok()) return Fail(version.status().message());
  std::cout << name << '@' << *version << '\n';
  return EXIT_SUCCESS;
}

int ServerMain(std::span<char*> argv) {
  ServerOptions options;
  std::string device = "auto";
  int grace_seconds = absl::ToInt64Seconds(options.grace);
  const CLI::Range threads(1, 1024);

  CLI::App app("Trains graph models and serves them over gRPC.", "graphkiln-server");
  app.option_defaults()->take_last();
  app.set_version_flag("--version", "graphkiln-server " GRAPHKILN_VERSION);
  AddFlag(app, "store", options.store, "Folder of models, datasets and jobs")
      ->capture_default_str();
  AddFlag(app, "listen", options.listen, "Loopback address for gRPC; port 0 picks a free one")
      ->capture_default_str();
  AddFlag(app, "metrics", options.metrics, "Loopback address for Prometheus metrics; '' for none")
      ->capture_default_str();
  AddFlag(app, "device", device, "Where models run")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  AddFlag(app, "workers", options.workers, "Threads that serve; default: the CPU limit")
      ->check(threads);
  AddFlag(app, "max-requests", options.max_requests,
          "Requests at once, past which more are refused")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  AddFlag(app, "max-jobs", options.max_jobs, "Training jobs that run at once")
      ->check(CLI::Range(0, 1024))
      ->capture_default_str();
  AddFlag(app, "job-threads", options.job_threads, "Threads for each job; default: the CPU limit")
      ->check(threads);
  AddFlag(app, "job-memory", options.job_memory,
          "Memory for each job, such as 4GiB; default: an equal share of 3/4 of the memory limit")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true));
  AddFlag(app, "grace", grace_seconds, "Seconds that calls and jobs get to finish after SIGTERM")
      ->check(CLI::Range(0, 86'400))
      ->capture_default_str();
  std::string name;
  std::string file;
  CLI::App* importing =
      app.add_subcommand("import",
                         "Publish a model that was trained elsewhere in --store, and exit")
          ->fallthrough();
  importing->add_option("NAME", name, "What to publish it as")->required();
  importing->add_option("FILE", file, "Weights from graphkiln.weights in Python")->required();
  CLI11_PARSE(app, GatherArguments(app, argv));

  if (importing->parsed()) return Import(options, name, file);
  if (device == "cuda") return Fail("--device is cuda, but this build has no CUDA path; use cpu");
  options.grace = absl::Seconds(grace_seconds);
  return Serve(std::move(options));
}

}  // namespace
}  // namespace graphkiln

int main(int argc, char** argv) try {
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfo);
  if (argc > 1 && argv[1] == graphkiln::kJobCommand) {
    return graphkiln::JobProcessMain(std::span(argv, argc).subspan(1));
  }
  return graphkiln::ServerMain(std::span(argv, argc));
} catch (const std::exception& error) {
  return graphkiln::Fail(error.what());
}
