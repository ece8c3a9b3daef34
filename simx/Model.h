// The simulator speaks in the terms of the reference model.
#pragma once

#include "isa/model/Lanes.h"

namespace vx::simx {
using namespace model;
} // namespace vx::simx
