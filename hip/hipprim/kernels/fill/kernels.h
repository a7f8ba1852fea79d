// Filling memory.
#pragma once

#include "hipprim/kernels/fill/clear.h"
#include "hipprim/kernels/fill/repeat.h"
