// A model's manifest, in words.
#pragma once

#include <string>

#include "client/cli/console.h"
#include "graphkiln/v1/model.pb.h"

namespace graphkiln {

// Such as "graphrnn/frontier" or "node2vec".
std::string KindOf(const v1::Manifest& manifest);

// A row for each score, by name.
Table ScoreTable(const v1::Manifest& manifest);

Table ModelTable(const v1::Model& model);

// Null unless the model is a GraphSAGE or a GCN.
const v1::GnnManifest* GnnOf(const v1::Manifest& manifest);

}  // namespace graphkiln
