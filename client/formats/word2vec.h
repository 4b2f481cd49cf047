// The text format of word2vec, gensim and node2vec: "ROWS WIDTH", then a line for each id and
// vector.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "models/graph/graph.h"

namespace graphkiln {

// A dense matrix whose rows have ids.
struct NamedRows {
  v1::Features matrix;
  std::vector<std::string> ids;
};

// `ending` is in lower case, with its dot.
bool IsWord2VecEnding(std::string_view ending);

// Whether a file begins with two counts, and either has an ending that tables don't, or goes on
// with a row of that width, as only a table of two columns could.
bool IsWord2Vec(std::string_view path, std::string_view text);

absl::StatusOr<NamedRows> ReadWord2Vec(std::string_view text);

}  // namespace graphkiln
