/* What a look-up tells besides the parameters' values. docs/lookup.md is the guide. */
#ifndef PORTUNE_ANSWER_H
#define PORTUNE_ANSWER_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C */
/* Whose results the configuration comes from. */
enum {
  /* The device's own. */
  PORTUNE_DEVICE_TUNED = 0,
  /* Those of the same chip, under another name, back end or number of compute units. */
  PORTUNE_DEVICE_SIMILAR = 1,
  /* Those of several, which include GPUs of its maker or, for a CPU, other CPUs. */
  PORTUNE_DEVICE_FAMILY = 2,
  /* Those of whatever devices there are. */
  PORTUNE_DEVICE_OTHER = 3
};

/* What is known of the configuration at the sizes that were asked for. */
enum {
  /* It ran there. */
  PORTUNE_SIZE_TUNED = 0,
  /* It ran at other sizes, and meets the problem's conditions at these. */
  PORTUNE_SIZE_NEAREST = 1,
  /* It ran at other sizes, and the results do not hold all of the problem's conditions. */
  PORTUNE_SIZE_UNCHECKED = 2,
  /* A model picked it, and it meets the problem's conditions. */
  PORTUNE_SIZE_PREDICTED = 3,
  /* Likewise, but far from all sizes that the model was trained on. */
  PORTUNE_SIZE_GUESSED = 4
};

/* No text is null. */
typedef struct portune_answer {
  int device_match;
  int size_match;
  /* The class of device that it goes by, as `portune best` names it; empty if there are several. */
  const char* device;
  /* Where the configuration ran, as "width=512,height=256"; empty if a model picked it. */
  const char* sizes;
  /* For clBuildProgram: -D for each build-time parameter, and then `compiler_options`. */
  const char* options;
  /* The same parameters as #define lines, to put before the source. */
  const char* defines;
  /* The problem's own. */
  const char* compiler_options;
} portune_answer;
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
