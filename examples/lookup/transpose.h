/* A plain OpenCL application, which is told its kernel's configuration. */
#ifndef TRANSPOSE_H
#define TRANSPOSE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct Device {
  cl_device_id id;
  char name[256];
  int compute_units;
} Device;

typedef struct Setting {
  size_t tile;
  size_t group_rows;
  const char* build_options;
} Setting;

/* Both end the program if OpenCL fails. */

Device first_device(void);
/* Transposes an n x n matrix with the kernel in that file, and returns whether it came out right.
 */
int transpose(const Device* device, const char* kernel_path, int n, Setting setting);

#endif
