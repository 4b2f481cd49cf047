#pragma once

#include <string>
#include <vector>

#include "graphkiln/v1/evaluation.pb.h"
#include "graphkiln/v1/model.pb.h"
#include "models/graph/graph.h"

namespace graphkiln {

// How many graphs of each set a report draws.
inline constexpr int kReportGraphs = 8;

struct Report {
  std::string subject;  // A sentence on what was compared with what.
  v1::Evaluation evaluation;
  // The first graphs of each set.
  std::vector<Graph> reference;
  std::vector<Graph> generated;
  v1::Manifest manifest;  // Empty unless a model drew the samples.
};

// One HTML page, with no script and nothing to fetch.
std::string RenderReport(const Report& report);

}  // namespace graphkiln
