#pragma once

#include "models/family.h"

namespace graphkiln::graphrnn {

extern const Family kFamily;

}  // namespace graphkiln::graphrnn
