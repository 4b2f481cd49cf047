#pragma once

#include <atomic>

#include "server/jobs/board.h"
#include "server/jobs/runner.h"
#include "server/metrics.h"
#include "server/rpc/gate.h"
#include "server/store/graph_cache.h"
#include "server/store/model_registry.h"
#include "server/store/store.h"
#include "server/workers/admission.h"
#include "server/workers/executor.h"
#include "server/workers/pool.h"

namespace graphkiln {

// What the handlers work with. All of it outlives every call.
struct Backend {
  Metrics& metrics;
  const Gate& gate;
  const Store& store;
  ModelRegistry& models;
  GraphCache& graphs;
  JobBoard& jobs;
  JobRunner& runner;
  Pool& pool;
  // For whatever blocks.
  Executor& disk;
  // Calls that use the pool are counted apart, so that under overload the rest still get through.
  Admission& pool_calls;
  Admission& other_calls;
  const std::atomic<bool>& stopping;
};

}  // namespace graphkiln
