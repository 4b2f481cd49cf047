#include "tests/end_to_end/end_to_end.h"

#include <utility>

#include "tests/support/graphs.h"

namespace graphkiln {

void EndToEndTest::StartServer(const std::vector<std::string>& flags) {
  if (server_ != nullptr) {
    ASSERT_OK(server_->Stop());
  }
  ASSERT_OK_AND_ASSIGN(server_, ServerProcess::Start(Path("store"), flags));
}

std::vector<std::string> EndToEndTest::Command(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {GRAPHKILN_COMMAND, "--server", address()});
  return arguments;
}

Outcome EndToEndTest::Run(std::vector<std::string> arguments) const {
  return Process(Command(std::move(arguments))).Finish();
}

std::string EndToEndTest::Output(std::vector<std::string> arguments) const {
  const Outcome outcome = Run(std::move(arguments));
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  return outcome.out;
}

std::vector<Graph> SmallGrids(int count) {
  std::vector<Graph> grids(count);
  for (int i = 0; i < count; ++i) grids[i] = GridGraph(3 + i % 3, 3 + i % 4);
  return grids;
}

}  // namespace graphkiln
