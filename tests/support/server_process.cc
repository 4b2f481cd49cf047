#include "tests/support/server_process.h"

#include <csignal>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

std::filesystem::path ServerProgram() { return GRAPHKILN_SERVER_PROGRAM; }

absl::StatusOr<std::unique_ptr<ServerProcess>> ServerProcess::Start(
    const std::filesystem::path& store, const std::vector<std::string>& flags) {
  std::vector<std::string> arguments = {"--store",     store,       "--listen",
                                        "127.0.0.1:0", "--metrics", "127.0.0.1:0"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  std::unique_ptr<ServerProcess> server(new ServerProcess);
  GK_ASSIGN_OR_RETURN(server->child_, ChildProcess::Start(ServerProgram(), std::move(arguments)));
  while (!server->child_->output().ends_with('\n')) {
    if (server->child_->Wait(absl::Seconds(1))) {
      return absl::InternalError("the server ended before it was ready");
    }
  }

  std::string_view line = absl::StripAsciiWhitespace(server->child_->output());
  if (!absl::ConsumePrefix(&line, "graphkiln-server listening on ")) {
    return absl::InternalError(absl::StrCat("the server printed: ", line));
  }
  const std::pair<std::string, std::string> addresses = absl::StrSplit(line, ", metrics on ");
  server->address_ = addresses.first;
  server->metrics_address_ = addresses.second;
  return server;
}

absl::Status ServerProcess::Stop() {
  const int wait_status = SignalAndWait(SIGTERM);
  if (wait_status == 0) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("the server ended with wait status ", wait_status));
}

void ServerProcess::Kill() { SignalAndWait(SIGKILL); }

int ServerProcess::SignalAndWait(int signal) {
  child_->Signal(signal);
  while (true) {
    if (const std::optional<int> wait_status = child_->Wait(absl::Seconds(1))) return *wait_status;
  }
}

}  // namespace graphkiln
