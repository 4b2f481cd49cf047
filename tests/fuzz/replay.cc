// Runs a fuzzer on each file of a folder, without libFuzzer.
#include <filesystem>

#include "absl/log/check.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"

int main(int argc, char** argv) {
  QCHECK_EQ(argc, 2) << "give a folder of seeds";
  QCHECK(!std::filesystem::is_empty(argv[1]));
  for (const auto& seed : std::filesystem::directory_iterator(argv[1])) {
    // A seed that stops being valid would leave the fuzzer at the first check.
    const bool valid = !seed.path().filename().native().starts_with("refused");
    CHECK_EQ(graphkiln::Fuzz(graphkiln::FileContents(seed)), valid) << seed;
  }
}
