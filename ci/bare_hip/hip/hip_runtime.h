// What our kernels need of HIP's header, so that a clang with no ROCm can compile their device
// code.
#pragma once

#include <cstddef>

#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))

struct dim3 {
    __host__ __device__ constexpr dim3(unsigned x, unsigned y = 1) : x(x), y(y) {}
    unsigned x, y;
};
#define blockIdx dim3(__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y())
#define blockDim dim3(__builtin_amdgcn_workgroup_size_x())
#define __ballot(vote) __builtin_amdgcn_uicmp(vote, 0, 33)
