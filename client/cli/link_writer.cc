#include "client/cli/link_writer.h"

#include <algorithm>
#include <utility>

#include "client/cli/console.h"
#include "client/formats/rows.h"
#include "client/formats/text_file.h"

namespace graphkiln {

absl::Status LinkWriter::Add(const v1::PredictLinksResponse& rows) {
  rows_ += rows.scores_size();
  unknown_ += rows.unknown_rows_size();
  summary_.set_version(rows.version());
  summary_.set_dataset_version(rows.dataset_version());
  summary_.set_seed(rows.seed());
  summary_.set_skipped_ids(std::max(summary_.skipped_ids(), rows.skipped_ids()));
  if (out_ == nullptr) return absl::OkStatus();

  auto unknown = rows.unknown_rows().begin();
  for (int row = 0; row < rows.scores_size(); ++row) {
    for (const std::string* id : {&rows.sources(row), &rows.targets(row)}) {
      guarded_ = guarded_ || LooksLikeFormula(*id);
      absl::StrAppend(&csv_, QuoteCell(*id), ",");
    }
    if (unknown != rows.unknown_rows().end() && std::cmp_equal(*unknown, row)) {
      ++unknown;
    } else {
      AppendNumber(rows.scores(row), csv_);
    }
    csv_ += '\n';
  }
  return out_->Write(std::exchange(csv_, ""));
}

absl::Status LinkWriter::Finish() {
  Notes notes;
  if (guarded_) notes.emplace_back(kFormulaNote);
  if (unknown_ > 0) {
    notes.push_back(absl::StrCat("pairs with an unknown node, which have no score: ", unknown_));
  }
  if (summary_.skipped_ids() > 0) notes.emplace_back("ids that the graph lacks were passed over");
  TellNotes(notes);
  return out_ == nullptr ? absl::OkStatus() : out_->Commit();
}

}  // namespace graphkiln
