#include "client/formats/svg_sheet.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/drawing/sheet.h"

namespace graphkiln {
namespace {

class SvgSheet : public Encoder {
 public:
  absl::Status Add(const Graph& graph, std::string& /*out*/) override {
    if (++count_ <= kMaxSheetGraphs) shown_.push_back(graph);
    return absl::OkStatus();
  }

  void Finish(std::string& out, Notes& notes) override {
    const Notes omissions = Omissions();
    const std::string footer = absl::StrJoin(omissions, "; ");
    const int columns = std::ceil(std::sqrt(std::max<size_t>(shown_.size(), 1)));
    out += DrawSheet(shown_, {.columns = columns, .footer = footer});
    notes.insert(notes.end(), omissions.begin(), omissions.end());
  }

 private:
  Notes Omissions() const {
    Notes omissions;
    if (count_ > shown_.size()) {
      omissions.push_back(
          absl::StrFormat("the sheet shows the first %d of %d graphs", shown_.size(), count_));
    }
    if (!std::ranges::all_of(shown_, IsDrawable)) {
      omissions.push_back(
          absl::StrFormat("not drawn: over %d nodes or %d edges", kMaxDrawnNodes, kMaxDrawnEdges));
    }
    uint32_t traits = 0;
    for (const Graph& graph : shown_) traits |= TraitsOf(graph);
    traits &= kWeights | kFeatures | kRewards | kNodeIds;
    if (traits != 0) omissions.push_back("not drawn: " + TraitNames(traits));
    if (std::ranges::any_of(shown_, &Graph::has_edge_labels)) {
      omissions.emplace_back("not drawn: edge labels");
    }
    return omissions;
  }

  std::vector<Graph> shown_;
  uint64_t count_ = 0;
};

}  // namespace

std::unique_ptr<Encoder> MakeSvgSheet() { return std::make_unique<SvgSheet>(); }

}  // namespace graphkiln
