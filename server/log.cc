#include "server/log.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "absl/log/log_entry.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/system/text.h"

namespace graphkiln {
namespace {

constexpr size_t kMaxWaitingBytes = size_t{4} << 20;
constexpr absl::Duration kWriteInterval = absl::Milliseconds(50);
constexpr int kStuckMilliseconds = 1000;

void AppendQuoted(std::string& line, std::string_view text) {
  line += '"';
  for (const char c : BoundedText(text)) {
    if (absl::ascii_iscntrl(c)) {
      absl::StrAppend(&line, "\\u", absl::Hex(c, absl::kZeroPad4));
    } else {
      if (c == '"' || c == '\\') line += '\\';
      line += c;
    }
  }
  line += '"';
}

}  // namespace

JsonLog::JsonLog(int descriptor, absl::LogSeverity least)
    : descriptor_(descriptor), least_(least), writer_([this] { Work(); }) {
  absl::AddLogSink(this);
}

JsonLog::~JsonLog() {
  absl::RemoveLogSink(this);
  absl::MutexLock lock(mutex_);
  stopping_ = true;
}

void JsonLog::Add(absl::LogSeverity level, std::string_view message,
                  std::initializer_list<Field> fields) {
  if (!Wants(level)) return;
  std::string line = absl::StrCat(
      R"({"time":")", absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", absl::Now(), absl::UTCTimeZone()),
      R"(","level":")", absl::AsciiStrToLower(absl::LogSeverityName(level)), R"(","message":)");
  AppendQuoted(line, message);
  for (const auto& [name, value] : fields) {
    if (const auto* number = std::get_if<double>(&value)) {
      absl::StrAppend(&line, ",\"", name, "\":", *number);
    } else if (const auto text = std::get<std::string_view>(value); !text.empty()) {
      absl::StrAppend(&line, ",\"", name, "\":");
      AppendQuoted(line, text);
    }
  }
  line += "}\n";

  absl::MutexLock lock(mutex_);
  if (waiting_.size() + line.size() > kMaxWaitingBytes) {
    ++dropped_;
  } else {
    waiting_ += line;
  }
}

uint64_t JsonLog::dropped_lines() const {
  absl::MutexLock lock(mutex_);
  return dropped_;
}

void JsonLog::Send(const absl::LogEntry& entry) {
  Add(entry.log_severity(), entry.text_message(),
      {{"source", absl::StrCat(entry.source_basename(), ":", entry.source_line())}});
}

void JsonLog::Work() {
  for (bool last = false; !last;) {
    std::string lines;
    {
      absl::MutexLock lock(mutex_);
      last = mutex_.AwaitWithTimeout(absl::Condition(&stopping_), kWriteInterval);
      lines.swap(waiting_);
    }
    const std::string_view lost = Write(lines);
    absl::MutexLock lock(mutex_);
    dropped_ += std::ranges::count(lost, '\n');
  }
}

std::string_view JsonLog::Write(std::string_view lines) const {
  while (!lines.empty()) {
    // A pipe takes this much at once or not at all, so a job's lines can't land inside ours.
    const std::string_view piece = lines.substr(0, PIPE_BUF);
    const size_t end = piece.rfind('\n');
    pollfd writable{.fd = descriptor_, .events = POLLOUT};
    if (TEMP_FAILURE_RETRY(poll(&writable, 1, kStuckMilliseconds)) <= 0) break;
    const ssize_t count = TEMP_FAILURE_RETRY(
        write(descriptor_, piece.data(), end == std::string_view::npos ? piece.size() : end + 1));
    if (count <= 0) break;
    lines.remove_prefix(count);
  }
  return lines;
}

}  // namespace graphkiln
