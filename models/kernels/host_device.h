#pragma once

// Marks code that compiles both for the host and for a CUDA device.
#ifdef __CUDACC__
#define GK_HOST_DEVICE __host__ __device__
#else
#define GK_HOST_DEVICE
#endif
