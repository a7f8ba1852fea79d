// The kernels of the scans.
#pragma once

#include "hipprim/kernels/fold/scan/scan_by_key.h"
#include "hipprim/kernels/fold/scan/scan_rows.h"
