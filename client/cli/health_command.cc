#include "absl/time/clock.h"
#include "client/cli/arguments.h"
#include "client/cli/commands.h"

namespace graphkiln {
namespace {

constexpr absl::Duration kHealthTimeout = absl::Seconds(10);

absl::Status Health(const Arguments& args) {
  const absl::Status status =
      Connect(args).WithDeadline(absl::Now() + kHealthTimeout).CheckHealth();
  if (absl::IsDeadlineExceeded(status)) return InContext(status, "no answer from ", args.server);
  GK_RETURN_IF_ERROR(status);
  return Print(args.json ? "{\"status\":\"SERVING\"}\n" : "SERVING\n");
}

}  // namespace

void AddHealthCommand(Command root) {
  root.Add("health", "Check that the server is serving").Runs(Health);
}

}  // namespace graphkiln
