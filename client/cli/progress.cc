#include "client/cli/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "absl/strings/str_format.h"
#include "client/cli/console.h"
#include "client/cli/option_flags.h"

namespace graphkiln {
namespace {

constexpr absl::Duration kLineInterval = absl::Seconds(10);
constexpr std::string_view kEraseLine = "\r\x1b[K";

std::string Describe(const v1::Job& job) {
  const v1::TrainingProgress& progress = job.progress();
  if (progress.step() == 0) return StateName(job.state());
  const int64_t seconds = progress.elapsed().seconds();
  std::string text =
      absl::StrFormat("%3.0f%% %d:%02d step %d, loss %.4g", 100 * progress.fraction_done(),
                      seconds / 60, seconds % 60, progress.step(), progress.training_loss());
  if (progress.has_validation_loss()) {
    absl::StrAppendFormat(&text, ", validation %.4g (best %.4g)", progress.validation_loss(),
                          progress.best_validation_loss());
  }
  return text;
}

std::string Bar(double fraction, int width) {
  const int done = std::clamp(fraction, 0.0, 1.0) * width;
  return "[" + std::string(done, '=') + std::string(width - done, ' ') + "] ";
}

}  // namespace

ProgressDisplay::~ProgressDisplay() {
  if (columns_ > 0 && state_ != v1::JOB_STATE_UNSPECIFIED) out_ << '\n';
}

void ProgressDisplay::Update(const v1::Job& job) {
  std::string text(columns_ > 0 ? kEraseLine : "");
  for (; notes_shown_ < job.notes_size(); ++notes_shown_) {
    text += "note: " + Printable(job.notes(notes_shown_)) + "\n";
  }
  const absl::Duration elapsed = ToDuration(job.progress().elapsed());
  if (columns_ > 0) {
    constexpr int kWordsWidth = 72;
    const std::string bar =
        Bar(job.progress().fraction_done(), std::clamp(columns_ - kWordsWidth, 8, 30));
    text += (bar + Describe(job)).substr(0, columns_ - 1);  // A line that wraps can't be redrawn.
  } else if (job.state() != state_ || (job.progress().step() > 0 && elapsed >= next_line_)) {
    text += Describe(job) + "\n";
    next_line_ = elapsed + kLineInterval;
  }
  state_ = job.state();
  out_ << text << std::flush;
}

int TerminalColumns() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}

std::string StateName(v1::JobState state) { return ShortName(*v1::JobState_descriptor(), state); }

}  // namespace graphkiln
