#pragma once

#include "models/family.h"

namespace graphkiln::graphsage {

extern const Family kFamily;
// The same layers, with GCN's symmetric normalisation.
extern const Family kGcnFamily;

}  // namespace graphkiln::graphsage
