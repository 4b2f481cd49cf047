// Reads features or vectors as .npy and as word2vec text.
#include "absl/log/check.h"
#include "client/formats/npy.h"
#include "client/formats/word2vec.h"
#include "tests/fuzz/fuzzer.h"

namespace graphkiln {

bool Fuzz(std::string_view input) {
  if (ReadNpy(input).ok()) return true;
  if (!IsWord2Vec("vectors.emb", input)) return false;
  const absl::StatusOr<NamedRows> rows = ReadWord2Vec(input);
  if (rows.ok()) CHECK_EQ(rows->matrix.values_size(), rows->ids.size() * rows->matrix.width());
  return rows.ok();
}

}  // namespace graphkiln
