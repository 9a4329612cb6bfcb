/* Takes its configuration from results or a model, so that tuning again needs no new build. */
#include <portune/runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "transpose.h"

static void check(int status) {
  if (status != PORTUNE_OK) {
    fprintf(stderr, "%s\n", portune_last_error());
    exit(status);
  }
}

int main(int argc, char** argv) {
  const int n = argc == 4 ? atoi(argv[2]) : 0;
  if (n < 1) {
    fprintf(stderr, "usage: by_runtime transpose.cl N RUN.h5|MODEL.h5\n");
    return EXIT_FAILURE;
  }
  const Device device = first_device();

  portune_tuning* tuning = NULL;
  check(portune_tuning_open(argv[3], "transpose", &tuning));
  const int64_t sizes[] = {n};
  const portune_configuration* tuned = NULL;
  portune_answer answer;
  check(portune_tuning_choose(tuning, device.name, "opencl", device.compute_units, 1, sizes, &tuned,
                              &answer));
  int64_t tile = 0;
  int64_t group_rows = 0;
  check(portune_configuration_integer(tuned, "tile", &tile));
  check(portune_configuration_integer(tuned, "group_rows", &group_rows));
  printf("%s, %s\n", answer.options,
         answer.size_match == PORTUNE_SIZE_TUNED ? "tuned at this size" : "not tuned at this size");

  const Setting setting = {(size_t)tile, (size_t)group_rows, answer.options};
  const int is_right = transpose(&device, argv[1], n, setting);
  portune_tuning_free(tuning);
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
