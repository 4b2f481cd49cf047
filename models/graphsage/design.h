// The shape of a GraphSAGE or GCN network, as its manifest gives it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "graphkiln/v1/model.pb.h"

namespace graphkiln::graphsage {

inline constexpr int kMaxLayers = 16;
inline constexpr int kMaxDim = 2048;
inline constexpr int kMaxLabels = 10'000;
inline constexpr int kMaxInputs = 1 << 22;

// How a node's neighbours become one row.
enum class Mixing {
  kMean,
  kMeanWithSelf,
  kSymmetric,  // GCN's: with the node itself, each divided by the root of both ends' degrees.
  kMax,
  kLstm,
};

// A layer adds up one term for each of these that it has.
enum class Term { kSelf, kNeighbors, kReverse };

// As it appears in the names of parameters.
std::string_view TermName(Term term);

struct Design {
  Mixing mixing;
  std::vector<Term> terms;
  std::vector<int> widths;  // Of the input, and then of each layer's output.
  int labels = 0;
  bool classifier = false;
  bool last_relu = false;
  bool edge_weights = false;
  bool raw_vectors = false;

  int layers() const { return static_cast<int>(widths.size()) - 1; }
  bool HasRelu(int layer) const { return last_relu || layer + 1 < layers(); }
  // Whether a term is a weighted sum of input rows, which commutes with a product.
  bool IsLinear(Term term) const {
    return term == Term::kSelf || (mixing != Mixing::kMax && mixing != Mixing::kLstm);
  }
};

// The manifest's `graphsage` or `gcn`.
const v1::GnnManifest& GnnOf(const v1::Manifest& manifest);

// Fails if the manifest contradicts itself or passes a limit.
absl::StatusOr<Design> DesignOf(const v1::Manifest& manifest);

// Such as "graphsage/mean".
std::string NetworkName(const Design& design);

}  // namespace graphkiln::graphsage
