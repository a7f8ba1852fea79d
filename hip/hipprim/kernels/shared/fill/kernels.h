// Filling memory.
#pragma once

#include "hipprim/kernels/shared/fill/clear.h"
#include "hipprim/kernels/shared/fill/repeat.h"
