// An evaluation, as tasks for the pool.
#pragma once

#include <memory>

#include "graphkiln/v1/evaluation.pb.h"
#include "models/evaluation/input.h"
#include "server/workers/ordered_stream.h"
#include "server/workers/pool.h"

namespace graphkiln {

// Returns at once, and may use every worker. The outlet gets one item or an error; the graphs must
// stay until then.
void StartEvaluation(Pool& pool, const EvaluationSets& sets, const EvaluationOptions& options,
                     std::shared_ptr<Outlet<v1::Evaluation>> outlet);

}  // namespace graphkiln
