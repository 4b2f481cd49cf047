#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <variant>

#include "absl/base/log_severity.h"
#include "absl/log/log_sink.h"
#include "absl/synchronization/mutex.h"

namespace graphkiln {

// Writes one JSON object to a line, and takes Abseil's LOG lines too for as long as it lives. A
// thread of its own does the writing, so a slow or stuck reader holds up no call: it loses lines,
// which are counted. Thread-safe.
class JsonLog final : public absl::LogSink {
 public:
  // A field whose text is empty is left out.
  using Field = std::pair<std::string_view, std::variant<std::string_view, double>>;

  // It doesn't own `descriptor`.
  JsonLog(int descriptor, absl::LogSeverity least);
  // Writes what is waiting, unless the reader is stuck.
  ~JsonLog() override;

  bool Wants(absl::LogSeverity level) const { return level >= least_; }
  // Any bytes will do as text.
  void Add(absl::LogSeverity level, std::string_view message,
           std::initializer_list<Field> fields = {});

  void Send(const absl::LogEntry& entry) override;

  uint64_t dropped_lines() const;

 private:
  void Work();
  // Returns what the reader had no room for.
  std::string_view Write(std::string_view lines) const;

  const int descriptor_;
  const absl::LogSeverity least_;

  mutable absl::Mutex mutex_;
  std::string waiting_ ABSL_GUARDED_BY(mutex_);
  uint64_t dropped_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread writer_;
};

}  // namespace graphkiln
