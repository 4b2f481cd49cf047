#pragma once

#include <memory>
#include <string_view>

#include "models/table_embedder.h"
#include "models/walks/stored_table.h"

namespace graphkiln::walks {

// Serves the vectors of a node2vec or GraphGAN checkpoint.
class TableModel : public TableEmbedder {
 public:
  TableModel(v1::Manifest manifest, StoredTable stored);

  int dimensions() const final { return static_cast<int>(stored_.options.dim()); }
  kernels::ConstRows vectors() const final { return stored_.vectors; }
  float min_weight() const final;

  absl::StatusOr<IndexedGraph::Pointer> GraphFor(IndexedGraph::Pointer given) const final;
  std::string_view advice_on_unknown_ids() const final;

  absl::StatusOr<std::unique_ptr<Inference>> NewInference(NodeQuery query) const final;
  void Advance(std::span<Cursor* const> cursors) const final;

 protected:
  const StoredTable& stored() const { return stored_; }

 private:
  StoredTable stored_;
};

}  // namespace graphkiln::walks
