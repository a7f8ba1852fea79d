// Scan by key.
#pragma once

#include "hipprim/kernels/scan_by_key/mark_heads.h"
#include "hipprim/kernels/scan_by_key/scan_by_key.h"
