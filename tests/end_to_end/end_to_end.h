#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/cpp/client.h"
#include "tests/end_to_end/process.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"
#include "tests/support/server_process.h"

namespace graphkiln {

// Gives each test a real server of its own, with a new store.
class EndToEndTest : public testing::Test {
 protected:
  void SetUp() override { StartServer(); }

  // Stops any earlier server first. The store stays.
  void StartServer(const std::vector<std::string>& flags = {});

  const std::string& address() const { return server_->address(); }
  Client client() const { return Client(address()); }
  std::string Path(std::string_view name) const { return folder_.path() / name; }

  // The graphkiln command with these arguments, aimed at this test's server.
  std::vector<std::string> Command(std::vector<std::string> arguments) const;
  Outcome Run(std::vector<std::string> arguments) const;
  // The standard output of a command that must succeed.
  std::string Output(std::vector<std::string> arguments) const;

  TempFolder folder_;
  std::unique_ptr<ServerProcess> server_;
};

// Grids of several small sizes.
std::vector<Graph> SmallGrids(int count);

}  // namespace graphkiln
