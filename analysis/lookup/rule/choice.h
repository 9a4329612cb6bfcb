#pragma once
/* From a device and sizes to a configuration. */

#include "analysis/lookup/rule/devices.h"
#include "analysis/lookup/rule/terms.h"

/* NOLINTBEGIN(modernize-*, readability-i*): this is C */
typedef struct portune_rule_span {
  int first;
  int count;
} portune_rule_span;

typedef struct portune_rule_build {
  /* For OpenCL, and for CUDA unless that is null. */
  const char* options[2];
  const char* defines;
  /* The term that holds at the sizes where the configuration is valid. */
  int condition;
} portune_rule_build;

typedef struct portune_rule_candidate {
  int configuration;
  /* Where it ran. */
  int shape;
  /* Whether only other devices ran it. */
  int borrowed;
} portune_rule_candidate;

/* What serves at one tuned shape, and at those that are nearer to it than to any other. */
typedef struct portune_rule_point {
  int shape;
  /* For the very device at the very shape; -1 if there is none. */
  int winner;
  /* For all else, best first. */
  portune_rule_span candidates;
  /* A PORTUNE_SIZE_ constant, for a candidate that did not run at the sizes asked for. */
  int size_match;
} portune_rule_point;

typedef struct portune_rule_table {
  int size_count;
  int device_count;
  const char* compiler_options[2];
  const portune_rule_device* devices;
  /* The points of each device, and then of each family. No span is empty. */
  const portune_rule_span* views;
  const portune_rule_point* points;
  const portune_rule_candidate* candidates;
  const portune_rule_build* builds;
  const portune_rule_term* terms;
  /* A shape is a value for each size. */
  const int64_t* shapes;
  const char* const* shape_texts;
} portune_rule_table;

/* The product of the sizes' ratios, or 0 if they are all the same. */
static inline double portune_rule_distance(const int64_t* left, const int64_t* right, int count) {
  double distance = 1;
  int differ = 0;
  for (int i = 0; i < count; ++i) {
    differ |= left[i] != right[i];
    distance *= portune_rule_ratio(left[i] > 0 ? (double)left[i] + 1 : 1,
                                   right[i] > 0 ? (double)right[i] + 1 : 1);
  }
  return differ ? distance : 0;
}

static inline double portune_rule_distance_to(const portune_rule_table* table, int shape,
                                              const int64_t* sizes) {
  return portune_rule_distance(table->shapes + (long long)shape * table->size_count, sizes,
                               table->size_count);
}

static inline const portune_rule_point* portune_rule_nearest(const portune_rule_table* table,
                                                             portune_rule_span view,
                                                             const int64_t* sizes) {
  const portune_rule_point* points = table->points + view.first;
  double least = portune_rule_distance_to(table, points[0].shape, sizes);
  int nearest = 0;
  for (int i = 1; i < view.count; ++i) {
    const double distance = portune_rule_distance_to(table, points[i].shape, sizes);
    if (distance < least) {
      least = distance;
      nearest = i;
    }
  }
  return &points[nearest];
}

/* Its configuration is -1 if none will do. */
static inline portune_rule_candidate portune_rule_first_fit(const portune_rule_table* table,
                                                            const portune_rule_point* point,
                                                            int is_tuned, const int64_t* sizes) {
  portune_rule_candidate found = {-1, point->shape, 0};
  if (is_tuned && portune_rule_distance_to(table, point->shape, sizes) <= 0) {
    found.configuration = point->winner;
  }
  for (int i = 0; i < point->candidates.count && found.configuration < 0; ++i) {
    const portune_rule_candidate next = table->candidates[point->candidates.first + i];
    if (portune_rule_distance_to(table, next.shape, sizes) <= 0 ||
        portune_rule_holds(table->terms, table->builds[next.configuration].condition, sizes)) {
      found = next;
    }
  }
  return found;
}

static inline const char* portune_rule_text_for(const char* const* texts, int backend) {
  return backend == portune_rule_cuda && texts[1] ? texts[1] : texts[0];
}

/* Returns the configuration's number. If there is none, returns -1 and leaves `answer` alone. */
static inline int portune_rule_choose(const portune_rule_table* table, const char* device,
                                      const char* backend, int compute_units, const int64_t* sizes,
                                      portune_answer* answer) {
  const portune_rule_match match = portune_rule_match_device(table->devices, table->device_count,
                                                             device, backend, compute_units);
  const int view = match.device >= 0 ? match.device : table->device_count + match.family;
  const portune_rule_point* point = portune_rule_nearest(table, table->views[view], sizes);
  const portune_rule_candidate found =
      portune_rule_first_fit(table, point, match.kind == PORTUNE_DEVICE_TUNED, sizes);
  if (found.configuration >= 0 && answer) {
    const portune_rule_build* build = &table->builds[found.configuration];
    const int ran_there = point->size_match < PORTUNE_SIZE_PREDICTED &&
                          portune_rule_distance_to(table, found.shape, sizes) <= 0;
    answer->device_match = found.borrowed ? (int)PORTUNE_DEVICE_OTHER : match.kind;
    answer->size_match = ran_there ? (int)PORTUNE_SIZE_TUNED : point->size_match;
    answer->device = match.device >= 0 && !found.borrowed ? table->devices[match.device].label : "";
    answer->sizes = table->shape_texts[found.shape];
    answer->options = portune_rule_text_for(build->options, match.backend);
    answer->defines = build->defines;
    answer->compiler_options = portune_rule_text_for(table->compiler_options, match.backend);
  }
  return found.configuration;
}
/* NOLINTEND(modernize-*, readability-i*) */
