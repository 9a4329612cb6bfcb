/* Takes its configuration from an exported header, and links nothing of portune. */
#include <stdio.h>
#include <stdlib.h>

#include "transpose.h"
#include "tuned.h"

int main(int argc, char** argv) {
  const int n = argc == 3 ? atoi(argv[2]) : 0;
  if (n < 1) {
    fprintf(stderr, "usage: by_header transpose.cl N\n");
    return EXIT_FAILURE;
  }
  const Device device = first_device();

  portune_answer answer;
  const portune_transpose_configuration* tuned =
      portune_transpose_lookup_class(device.name, "opencl", device.compute_units, n, &answer);
  if (tuned == NULL) {
    fprintf(stderr, "no configuration is known to run on %s with n=%d\n", device.name, n);
    return EXIT_FAILURE;
  }
  printf("%s, tuned at %s on %s device\n", answer.options, answer.sizes,
         answer.device_match == PORTUNE_DEVICE_TUNED ? "this" : "another");

  const Setting setting = {(size_t)tuned->tile, (size_t)tuned->group_rows, answer.options};
  return transpose(&device, argv[1], n, setting) ? EXIT_SUCCESS : EXIT_FAILURE;
}
