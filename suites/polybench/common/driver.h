// The program around a kernel: `program OUTPUT` fills the arrays, runs the kernel once, prints the
// time that it took, and writes the result's elements to OUTPUT.
//
// A problem defines fill() and the array RESULT before it includes this. Its plain and its tuned
// version each define kernel().
#pragma once

#include <stdio.h>
#include <time.h>

__attribute__((noinline)) static void kernel(void);

// The thread's own time, which leaves out the turns of other processes on its core.
static double cpu_time_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s OUTPUT\n", argv[0]);
    return 2;
  }
  fill();
  const double start_ms = cpu_time_ms();
  kernel();
  printf("time_ms: %.6f\n", cpu_time_ms() - start_ms);

  FILE* output = fopen(argv[1], "wb");
  if (output == NULL || fwrite(RESULT, sizeof RESULT, 1, output) != 1 || fclose(output) != 0) {
    perror(argv[1]);
    return 1;
  }
  return 0;
}
