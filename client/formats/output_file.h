#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace graphkiln {

inline constexpr std::string_view kStandardOutput = "/dev/stdout";

// Whether a path is a pipe, a device or an open descriptor, which has no file to replace.
bool IsStream(const std::filesystem::path& path);

// A file that appears whole, on Commit, or not at all. A stream is written as the bytes come.
// Writes aren't buffered. Errors name the path. Not thread-safe.
class OutputFile {
 public:
  static absl::StatusOr<std::unique_ptr<OutputFile>> Create(const std::filesystem::path& path);

  // Removes every uncommitted file and folder, and refuses new ones, for a process that is about to
  // exit without unwinding. Call it from any thread, but not from a signal handler.
  static void AbandonAll();

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  absl::Status Write(std::string_view bytes);
  // Writes and clears the buffer, once it holds enough to be worth a system call.
  absl::Status DrainIfFull(std::string& buffer);
  absl::Status Commit(std::string_view last_bytes = "");

 private:
  explicit OutputFile(std::filesystem::path path) : path_(std::move(path)) {}

  absl::Status OpenDraft();
  absl::Status LastError() const;

  std::filesystem::path path_;
  std::filesystem::path target_;  // `path_` with its links followed.
  std::filesystem::path draft_;   // Empty for a stream.
  int descriptor_ = -1;
};

// A folder that appears whole, on Commit, or not at all. It replaces only an empty folder, so that
// it never mixes with a user's files or removes them. Not thread-safe.
class OutputFolder {
 public:
  static absl::StatusOr<std::unique_ptr<OutputFolder>> Create(const std::filesystem::path& path);

  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  std::string name() const { return target_.filename(); }

  // A file in the folder. Commit it before the folder.
  absl::StatusOr<std::unique_ptr<OutputFile>> Add(std::string_view name) const;
  absl::Status Commit();

 private:
  OutputFolder(std::filesystem::path target, std::filesystem::path draft)
      : target_(std::move(target)), draft_(std::move(draft)) {}

  std::filesystem::path target_;
  std::filesystem::path draft_;
};

}  // namespace graphkiln
