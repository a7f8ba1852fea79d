// Every kernel. The build generates the sources that include this and instantiate them.
#pragma once

#include "hipprim/kernels/fill.h"
#include "hipprim/kernels/mark_heads.h"
#include "hipprim/kernels/merge_odd_even.h"
#include "hipprim/kernels/merge_path.h"
#include "hipprim/kernels/partition.h"
#include "hipprim/kernels/permute.h"
#include "hipprim/kernels/repeat.h"
#include "hipprim/kernels/scan_by_key.h"
#include "hipprim/kernels/sort_tiles.h"
#include "hipprim/kernels/undo_pass.h"
#include "hipprim/probe.h"
#include "hipprim/thread/user_functors.h"
