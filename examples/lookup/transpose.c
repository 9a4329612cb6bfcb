#include "transpose.h"

#include <stdio.h>
#include <stdlib.h>

static void require(int condition, const char* action) {
  if (!condition) {
    fprintf(stderr, "cannot %s\n", action);
    exit(EXIT_FAILURE);
  }
}

Device first_device(void) {
  cl_platform_id platform = NULL;
  cl_uint units = 0;
  Device device = {0};
  cl_int status = clGetPlatformIDs(1, &platform, NULL);
  status |= clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device.id, NULL);
  status |= clGetDeviceInfo(device.id, CL_DEVICE_NAME, sizeof device.name, device.name, NULL);
  status |= clGetDeviceInfo(device.id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
  require(status == CL_SUCCESS, "find an OpenCL device");
  device.compute_units = (int)units;
  return device;
}

static cl_kernel build_kernel(cl_context context, const char* path, const char* options) {
  static char text[1 << 16];
  FILE* file = fopen(path, "r");
  require(file != NULL, "open the kernel's file");
  const size_t length = fread(text, 1, sizeof text, file);
  fclose(file);

  const char* source = text;
  cl_program program = clCreateProgramWithSource(context, 1, &source, &length, NULL);
  require(clBuildProgram(program, 0, NULL, options, NULL, NULL) == CL_SUCCESS, "build the kernel");
  cl_kernel kernel = clCreateKernel(program, "transpose", NULL);
  clReleaseProgram(program);
  return kernel;
}

/* Replaces `matrix` by its transpose. */
static void launch(cl_context context, cl_command_queue queue, cl_kernel kernel, Setting setting,
                   int n, float* matrix) {
  const size_t bytes = (size_t)n * n * sizeof *matrix;
  const size_t tiles = (n + setting.tile - 1) / setting.tile;
  const size_t global[] = {tiles * setting.tile, tiles * setting.group_rows};
  const size_t local[] = {setting.tile, setting.group_rows};
  cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, matrix, NULL);
  cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
  cl_int status = clSetKernelArg(kernel, 0, sizeof in, &in);
  status |= clSetKernelArg(kernel, 1, sizeof out, &out);
  status |= clSetKernelArg(kernel, 2, sizeof n, &n);
  status |= clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL);
  status |= clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, matrix, 0, NULL, NULL);
  require(status == CL_SUCCESS, "run the kernel");
  clReleaseMemObject(out);
  clReleaseMemObject(in);
}

int transpose(const Device* device, const char* kernel_path, int n, Setting setting) {
  const size_t count = (size_t)n * n;
  float* matrix = malloc(count * sizeof *matrix);
  require(matrix != NULL, "allocate the matrix");
  for (size_t i = 0; i < count; ++i) {
    matrix[i] = (float)i;
  }

  cl_context context = clCreateContext(NULL, 1, &device->id, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device->id, 0, NULL);
  cl_kernel kernel = build_kernel(context, kernel_path, setting.build_options);
  launch(context, queue, kernel, setting, n, matrix);
  clReleaseKernel(kernel);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);

  int is_right = 1;
  for (size_t i = 0; i < count; ++i) {
    is_right &= matrix[i] == (float)(i % n * n + i / n);
  }
  free(matrix);
  printf("the transpose is %s\n", is_right ? "right" : "wrong");
  return is_right;
}
