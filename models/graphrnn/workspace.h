#pragma once

#include <memory>

#include "models/graphrnn/growing_graph.h"

namespace graphkiln::graphrnn {

// Host memory for a Builder. It is left untouched until used, so generous limits cost nothing.
class Workspace {
 public:
  Workspace(int max_nodes, int max_edges)
      : storage_{std::allocator<Node>().allocate(max_nodes),
                 std::allocator<HalfEdge>().allocate(2 * max_edges), max_nodes, max_edges} {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    std::allocator<Node>().deallocate(storage_.nodes, storage_.max_nodes);
    std::allocator<HalfEdge>().deallocate(storage_.halves, 2 * storage_.max_edges);
  }

  const Storage& storage() const { return storage_; }

 private:
  Storage storage_;
};

}  // namespace graphkiln::graphrnn
