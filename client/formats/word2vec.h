// The text format of word2vec, gensim and node2vec: "ROWS WIDTH", then a line for each id and
// vector.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "models/graph/graph.h"

namespace graphkiln {

// A matrix whose rows have ids. Without any, they belong to the ids 0..n-1.
struct NamedRows {
  v1::Features matrix;
  std::vector<std::string> ids;
};

// `ending` is in lower case, with its dot.
bool IsWord2VecEnding(std::string_view ending);

// Whether the text begins with two counts, and goes on with a row of that width. No table does,
// unless it has only two columns.
bool StartsLikeWord2Vec(std::string_view text);

absl::StatusOr<NamedRows> ReadWord2Vec(std::string_view text);

}  // namespace graphkiln
