// What HIP's two ways to launch a kernel share.
#pragma once
#include "api.h"
#include "code_object.h"

// During a capture, a launch that cannot be captured runs at once.
void launch_kernel(const Kernel& k, dim3 grid, dim3 block, void** arguments, size_t lds, hipStream_t stream, bool can_be_captured = true);
