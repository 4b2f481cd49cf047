#pragma once

#include "models/family.h"

namespace graphkiln::graphgan {

extern const Family kFamily;

}  // namespace graphkiln::graphgan
