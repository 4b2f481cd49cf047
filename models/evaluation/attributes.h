#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "graphkiln/v1/evaluation.pb.h"
#include "models/evaluation/frequencies.h"
#include "models/evaluation/input.h"

namespace graphkiln {

// Compares the sets' labels and features. Its items are the sets whose labels need counting, and
// then the columns of features; different items may advance at once. The graphs must outlive it.
class AttributeComparison {
 public:
  // If `directed`, a link's two labels keep their order.
  AttributeComparison(const EvaluationSets& sets, bool directed);

  // 0 if there is nothing to compare.
  int item_count() const { return static_cast<int>(labelled_.size() + columns_.size()); }
  // Counts one graph's labels, or compares a column. Returns true when the item is finished.
  bool Advance(int item);

  // Once all items are finished.
  void AddTo(v1::Evaluation& evaluation) const;

 private:
  struct LabelledSet {
    GraphSet set;
    std::span<const Graph> uncounted;
    bool nodes;  // Which kinds of label it has.
    bool edges;
    bool graphs;
  };

  void Count(const LabelledSet& from, const Graph& graph);

  EvaluationSets sets_;
  bool directed_;
  std::vector<LabelledSet> labelled_;
  Tally nodes_;
  Tally edges_;
  Tally graphs_;
  Tally links_{/*pairs=*/true};
  std::vector<std::string> columns_;
  std::vector<std::optional<v1::FeatureComparison>> features_;
};

}  // namespace graphkiln
