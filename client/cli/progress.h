#pragma once

#include <ostream>
#include <string>

#include "absl/time/time.h"
#include "graphkiln/v1/job.pb.h"

namespace graphkiln {

// Shows a job's progress, and each of its notes once.
class ProgressDisplay {
 public:
  // On a terminal of that many columns it redraws a bar. With 0 it writes an occasional line.
  ProgressDisplay(std::ostream& out, int terminal_columns)
      : out_(out), columns_(terminal_columns) {}
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  // Ends the bar's line.
  ~ProgressDisplay();

  void Update(const v1::Job& job);

 private:
  std::ostream& out_;
  int columns_;
  int notes_shown_ = 0;
  v1::JobState state_ = v1::JOB_STATE_UNSPECIFIED;
  absl::Duration next_line_;  // In the job's own elapsed time.
};

// The width of the terminal on standard error, or 0 if it isn't one.
int TerminalColumns();

std::string StateName(v1::JobState state);

}  // namespace graphkiln
