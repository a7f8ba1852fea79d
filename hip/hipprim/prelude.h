// What every generated source sees, whichever kernels it holds: the functors, and what users' may
// use.
#pragma once

#include "hipprim/probe.h"
#include "hipprim/thread/mapped.h"
#include "hipprim/thread/operators.h"
#include "hipprim/thread/orders.h"
#include "hipprim/thread/pipeline_state.h"
#include "hipprim/thread/user_functors.h"
