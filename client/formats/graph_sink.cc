#include "client/formats/graph_sink.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "client/formats/text_file.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

class FileSink : public GraphSink {
 public:
  FileSink(const Format& format, std::unique_ptr<OutputFile> file)
      : format_(format), encoder_(format.make_encoder()), file_(std::move(file)) {}

  absl::Status Add(const Graph& graph) override {
    if (format_.one_graph && !empty_) {
      return Invalid(format_.ending, " holds one graph, and there are more; use .jsonl or .g6, or ",
                     "write to FOLDER/ with --format ", format_.ending.substr(1));
    }
    empty_ = false;
    GK_RETURN_IF_ERROR(encoder_->Add(graph, buffer_));
    return file_->DrainIfFull(buffer_);
  }

  absl::Status Commit(Notes& notes) override {
    encoder_->Finish(buffer_, notes);
    return file_->Commit(buffer_);
  }

 private:
  const Format& format_;
  std::unique_ptr<Encoder> encoder_;
  std::unique_ptr<OutputFile> file_;
  std::string buffer_;
  bool empty_ = true;
};

class FolderSink : public GraphSink {
 public:
  FolderSink(const Format& format, std::unique_ptr<OutputFolder> folder)
      : format_(format), folder_(std::move(folder)) {}

  absl::Status Add(const Graph& graph) override {
    if (count_ == kMaxFiles) return Invalid("a folder takes ", kMaxFiles, " graphs; use .jsonl");
    GK_ASSIGN_OR_RETURN(std::unique_ptr<OutputFile> file,
                        folder_->Add(absl::StrFormat("%06d%s", count_++, format_.ending)));
    FileSink sink(format_, std::move(file));
    GK_RETURN_IF_ERROR(sink.Add(graph));
    Notes own;
    GK_RETURN_IF_ERROR(sink.Commit(own));
    for (std::string& note : own) {
      if (std::ranges::count(notes_, note) == 0) notes_.push_back(std::move(note));
    }
    return absl::OkStatus();
  }

  absl::Status Commit(Notes& notes) override {
    notes.insert(notes.end(), notes_.begin(), notes_.end());
    return folder_->Commit();
  }

 private:
  static constexpr int kMaxFiles = 1'000'000;  // As many as have names of one length.

  const Format& format_;
  std::unique_ptr<OutputFolder> folder_;
  int count_ = 0;
  Notes notes_;
};

}  // namespace

std::unique_ptr<GraphSink> MakeFileSink(const Format& format, std::unique_ptr<OutputFile> file) {
  return std::make_unique<FileSink>(format, std::move(file));
}

std::unique_ptr<GraphSink> MakeFolderSink(const Format& format,
                                          std::unique_ptr<OutputFolder> folder) {
  return std::make_unique<FolderSink>(format, std::move(folder));
}

}  // namespace graphkiln
