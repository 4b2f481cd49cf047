#pragma once

#include <sys/types.h>

#include <array>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace graphkiln {

struct Outcome {
  int exit_code = -1;  // Stays -1 if a signal killed it.
  std::string out;
  std::string err;

  friend std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
    return stream << "exit code " << outcome.exit_code << ", standard error: " << outcome.err;
  }
};

// A program, found on PATH, with both its outputs captured. It is killed if it outlives this
// object.
class Process {
 public:
  explicit Process(std::vector<std::string> arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits until standard error holds `text`. False if the program ends first.
  bool AwaitError(std::string_view text);
  void Signal(int signal) const;
  Outcome Finish();

 private:
  // Waits for more output. False once there can be none.
  bool Read();

  pid_t pid_ = 0;
  std::array<int, 2> pipes_{};  // Standard output and standard error.
  Outcome outcome_;
};

}  // namespace graphkiln
