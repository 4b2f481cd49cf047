#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "models/families.h"
#include "models/training/learner.h"

namespace graphkiln::graphrnn {

// Takes the input's graphs, settles every option that was left out, and notes what it decided.
absl::StatusOr<std::unique_ptr<Learner>> NewLearner(TrainingInput& input, TrainingHost& host);

}  // namespace graphkiln::graphrnn
