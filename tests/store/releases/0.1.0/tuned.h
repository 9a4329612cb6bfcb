/* Tuned configurations, written by `portune export --format header`. For C99 and C++11.
 *
 * Each problem's `lookup` takes a device's name, as OpenCL or CUDA gives it, and the sizes. It
 * returns the configuration, or NULL if none is known that could run there. `answer` may be NULL;
 * otherwise it gets the build options, and how the device and the sizes were matched.
 * `lookup_class` also takes "opencl", "cuda" or NULL, and the compute units or 0, which tell apart
 * devices of one name. Nothing is allocated or changed, so any thread may call them. */
#ifndef PORTUNE_HEADER_be466de8
#define PORTUNE_HEADER_be466de8

#include <stddef.h>
#include <stdint.h>

/* What a look-up tells besides the parameters' values. docs/lookup.md is the guide. */
#ifndef PORTUNE_ANSWER_H
#define PORTUNE_ANSWER_H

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

#endif

#ifndef PORTUNE_HEADER_FUNCTION
#ifdef __GNUC__
#define PORTUNE_HEADER_FUNCTION static inline __attribute__((unused))
#else
#define PORTUNE_HEADER_FUNCTION static inline
#endif
#endif

typedef struct portune_scale_configuration {
  long long group;
  const char* style;
} portune_scale_configuration;

PORTUNE_HEADER_FUNCTION const portune_scale_configuration* portune_scale_lookup(
    const char* device, int64_t size_n, portune_answer* answer);
PORTUNE_HEADER_FUNCTION const portune_scale_configuration* portune_scale_lookup_class(
    const char* device, const char* backend, int compute_units, int64_t size_n, portune_answer* answer);

/* The rest is no concern of callers. Headers that have the same rule share it. */

#ifndef PORTUNE_RULE_b9bee8f2
#define PORTUNE_RULE_b9bee8f2

/* What a device's name tells. Case, spaces and punctuation do not count. */

enum {
  portune_b9bee8f2_no_family,
  portune_b9bee8f2_cpu,
  portune_b9bee8f2_nvidia_gpu,
  portune_b9bee8f2_amd_gpu,
  portune_b9bee8f2_intel_gpu,
  portune_b9bee8f2_other_gpu,
  portune_b9bee8f2_family_count
};

static inline int portune_b9bee8f2_is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/* In lower case, whatever the locale; 0 for what parts words. */
static inline int portune_b9bee8f2_letter(char byte) {
  const int code = byte & 0xff;
  if (code >= 'A' && code <= 'Z') {
    return code - 'A' + 'a';
  }
  return (code >= 'a' && code <= 'z') || portune_b9bee8f2_is_digit(byte) || code > 127 ? code : 0;
}

/* The start of the first word from `text` on, or its end. */
static inline const char* portune_b9bee8f2_first_word(const char* text) {
  while (*text && !portune_b9bee8f2_letter(*text)) {
    ++text;
  }
  return text;
}

static inline const char* portune_b9bee8f2_next_word(const char* word) {
  while (portune_b9bee8f2_letter(*word)) {
    ++word;
  }
  return portune_b9bee8f2_first_word(word);
}

static inline int portune_b9bee8f2_same_text(const char* left, const char* right) {
  while (*left && *left == *right) {
    ++left;
    ++right;
  }
  return *left == *right;
}

static inline int portune_b9bee8f2_same_name(const char* left, const char* right) {
  left = portune_b9bee8f2_first_word(left);
  right = portune_b9bee8f2_first_word(right);
  while (*left && portune_b9bee8f2_letter(*left) == portune_b9bee8f2_letter(*right)) {
    left = portune_b9bee8f2_first_word(left + 1);
    right = portune_b9bee8f2_first_word(right + 1);
  }
  return !*left && !*right;
}

static inline int portune_b9bee8f2_same_word(const char* left, const char* right) {
  while (portune_b9bee8f2_letter(*left) && portune_b9bee8f2_letter(*left) == portune_b9bee8f2_letter(*right)) {
    ++left;
    ++right;
  }
  return !portune_b9bee8f2_letter(*left) && !portune_b9bee8f2_letter(*right);
}

static inline int portune_b9bee8f2_has_word(const char* name, const char* word) {
  name = portune_b9bee8f2_first_word(name);
  while (*name && !portune_b9bee8f2_same_word(name, word)) {
    name = portune_b9bee8f2_next_word(name);
  }
  return *name != '\0';
}

/* Each pattern is followed by a space. In one, '#' is a number, and a last '*' is any ending. */
static inline int portune_b9bee8f2_fits(const char* word, const char* patterns) {
  while (*patterns) {
    const char* rest = word;
    while (*patterns == '#' ? portune_b9bee8f2_is_digit(*rest)
                            : *patterns == portune_b9bee8f2_letter(*rest)) {
      do {
        ++rest;
      } while (*patterns == '#' && portune_b9bee8f2_is_digit(*rest));
      ++patterns;
    }
    if (*patterns == '*' || (*patterns == ' ' && !portune_b9bee8f2_letter(*rest))) {
      return 1;
    }
    while (*patterns++ != ' ') {
    }
  }
  return 0;
}

/* Whether it tells one chip from another, as "A100" and "2080" do, and "80GB" does not. */
static inline int portune_b9bee8f2_is_part_number(const char* word) {
  int length = 0;
  int digits = 0;
  for (; portune_b9bee8f2_letter(word[length]); ++length) {
    digits += portune_b9bee8f2_is_digit(word[length]);
  }
  return digits >= 2 && length >= 3 && !portune_b9bee8f2_fits(word, "#gb #mb #ghz #mhz #th avx# ");
}

static inline int portune_b9bee8f2_family_of(const char* name) {
  /* The surer signs come first, since a CPU's name may mention its graphics. */
  static const struct {
    int family;
    const char* patterns;
  } signs[] = {
      {portune_b9bee8f2_cpu, "cpu pthread processor xeon epyc ryzen neoverse cortex a64fx power# "},
      {portune_b9bee8f2_nvidia_gpu, "nvidia geforce rtx* gtx* tesla quadro titan* "},
      {portune_b9bee8f2_amd_gpu, "radeon instinct firepro gfx#* "},
      {portune_b9bee8f2_other_gpu, "apple mali adreno powervr "},
      {portune_b9bee8f2_intel_gpu, "arc iris uhd graphics max flex "},
      {portune_b9bee8f2_cpu, "core i3 i5 i7 i9 "},
      {portune_b9bee8f2_amd_gpu, "mi#* w# rx* "},
      {portune_b9bee8f2_nvidia_gpu, "a#* b# gb# gh# h# k#* l#* p# t# v#* "},
      {portune_b9bee8f2_other_gpu, "gpu "}};
  for (unsigned i = 0; i < sizeof signs / sizeof *signs; ++i) {
    const char* word = portune_b9bee8f2_first_word(name);
    for (; *word; word = portune_b9bee8f2_next_word(word)) {
      if (portune_b9bee8f2_fits(word, signs[i].patterns)) {
        return signs[i].family;
      }
    }
  }
  return portune_b9bee8f2_no_family;
}

/* 0 unless `name` has the part number of `model`, or all its words; otherwise more, the more alike
 * they are. */
static inline double portune_b9bee8f2_likeness(const char* name, const char* model) {
  int words = 0;
  int shared = 0;
  int shares_number = 0;
  const char* word = portune_b9bee8f2_first_word(model);
  for (; *word; word = portune_b9bee8f2_next_word(word)) {
    ++words;
    if (portune_b9bee8f2_has_word(name, word)) {
      ++shared;
      shares_number |= portune_b9bee8f2_is_part_number(word);
    }
  }
  return shares_number || (words > 0 && shared == words) ? 1.0 * shared * shared / words : 0;
}

/* Which of the tuned classes of device a caller has. */

enum { portune_b9bee8f2_any_backend, portune_b9bee8f2_opencl, portune_b9bee8f2_cuda };

typedef struct portune_b9bee8f2_device {
  const char* label;
  const char* model;
  int family;
  int backend;
  /* 0 where unknown. */
  int compute_units;
} portune_b9bee8f2_device;

typedef struct portune_b9bee8f2_match {
  /* A PORTUNE_DEVICE_ constant. */
  int kind;
  /* The class to go by, or -1 and the family of the device. */
  int device;
  int family;
  /* The one that was asked for, or else that of the class. */
  int backend;
} portune_b9bee8f2_match;

static inline int portune_b9bee8f2_backend_of(const char* name) {
  if (name && portune_b9bee8f2_same_name(name, "opencl")) {
    return portune_b9bee8f2_opencl;
  }
  return name && portune_b9bee8f2_same_name(name, "cuda") ? portune_b9bee8f2_cuda
                                                      : portune_b9bee8f2_any_backend;
}

/* At least 1: how many times as large one is as the other. */
static inline double portune_b9bee8f2_ratio(double left, double right) {
  return left > right ? left / right : right / left;
}

/* 0 if nothing speaks against the class. Another back end is worse than any other difference. */
static inline double portune_b9bee8f2_misfit(const portune_b9bee8f2_device* known, int backend, int units) {
  const int other_backend = backend && known->backend && backend != known->backend;
  const int has_units = units > 0 && known->compute_units > 0;
  return other_backend + (has_units ? 1 - 1 / portune_b9bee8f2_ratio(units, known->compute_units) : 0);
}

/* Finds the class with that very name. If there are several, none is sure to be the device. */
static inline portune_b9bee8f2_match portune_b9bee8f2_match_name(const portune_b9bee8f2_device* devices,
                                                         int count, const char* name, int backend,
                                                         int units) {
  portune_b9bee8f2_match match = {PORTUNE_DEVICE_SIMILAR, -1, portune_b9bee8f2_no_family, backend};
  double least = 0;
  int fitting = 0;
  for (int i = 0; i < count; ++i) {
    const portune_b9bee8f2_device* known = &devices[i];
    const double misfit = portune_b9bee8f2_misfit(known, backend, units);
    if (misfit <= 0 && portune_b9bee8f2_same_text(name, known->label)) {
      match.device = i;
      fitting = 1;
      break;
    }
    if (*portune_b9bee8f2_first_word(name) && (portune_b9bee8f2_same_name(name, known->label) ||
                                           portune_b9bee8f2_same_name(name, known->model))) {
      fitting += misfit <= 0;
      if (match.device < 0 || misfit < least) {
        match.device = i;
        least = misfit;
      }
    }
  }
  if (fitting == 1) {
    match.kind = PORTUNE_DEVICE_TUNED;
  }
  return match;
}

static inline portune_b9bee8f2_match portune_b9bee8f2_match_kin(const portune_b9bee8f2_device* devices,
                                                        int count, const char* name, int backend,
                                                        int units) {
  portune_b9bee8f2_match match = {PORTUNE_DEVICE_OTHER, -1, portune_b9bee8f2_family_of(name), backend};
  double most = 0;
  for (int i = 0; i < count; ++i) {
    const portune_b9bee8f2_device* known = &devices[i];
    if (match.family && known->family && known->family != match.family) {
      continue;
    }
    const double likeness = portune_b9bee8f2_likeness(name, known->model);
    if (likeness > most || (likeness > 0 && likeness >= most &&
                            portune_b9bee8f2_misfit(known, backend, units) <
                                portune_b9bee8f2_misfit(&devices[match.device], backend, units))) {
      match.kind = PORTUNE_DEVICE_SIMILAR;
      match.device = i;
      most = likeness;
    } else if (match.device < 0 && match.family && known->family) {
      match.kind = PORTUNE_DEVICE_FAMILY;
    }
  }
  return match;
}

/* Among equals, the earlier of `devices` is taken. */
static inline portune_b9bee8f2_match portune_b9bee8f2_match_device(const portune_b9bee8f2_device* devices,
                                                           int count, const char* name,
                                                           const char* backend_name, int units) {
  const char* text = name ? name : "";
  const int backend = portune_b9bee8f2_backend_of(backend_name);
  portune_b9bee8f2_match match = portune_b9bee8f2_match_name(devices, count, text, backend, units);
  if (match.device < 0) {
    match = portune_b9bee8f2_match_kin(devices, count, text, backend, units);
  }
  if (match.device >= 0 && !backend) {
    match.backend = devices[match.device].backend;
  }
  return match;
}

/* What is left of a problem's conditions once the parameters have values: arithmetic on the sizes,
 * by Python's rules. */

enum {
  portune_b9bee8f2_undefined,
  portune_b9bee8f2_number,
  /* The one at the position `first`. */
  portune_b9bee8f2_size,
  /* `second if first else third` */
  portune_b9bee8f2_if,
  portune_b9bee8f2_or,
  portune_b9bee8f2_less,
  portune_b9bee8f2_equal,
  portune_b9bee8f2_min,
  portune_b9bee8f2_max,
  /* From here on, the operands must be exact. */
  portune_b9bee8f2_add,
  portune_b9bee8f2_subtract,
  portune_b9bee8f2_multiply,
  portune_b9bee8f2_divide,
  portune_b9bee8f2_floor_divide,
  portune_b9bee8f2_modulo,
  /* From here on, they must be whole too. */
  portune_b9bee8f2_power,
  portune_b9bee8f2_gcd,
  portune_b9bee8f2_bit_and,
  portune_b9bee8f2_bit_or,
  portune_b9bee8f2_bit_xor
};

typedef struct portune_b9bee8f2_term {
  int operation;
  /* The positions of other terms. */
  int first;
  int second;
  int third;
  double number;
} portune_b9bee8f2_term;

/* Whether a double holds every integer of that magnitude. */
static inline int portune_b9bee8f2_is_exact(double number) {
  return number > -9007199254740992.0 && number < 9007199254740992.0;
}

static inline int portune_b9bee8f2_is_whole(double exact) { return (double)(long long)exact == exact; }

/* With the sign of `right`, which is not 0. It needs no maths library. */
static inline double portune_b9bee8f2_remainder(double left, double right) {
  const double divisor = right < 0 ? -right : right;
  double rest = left < 0 ? -left : left;
  if (portune_b9bee8f2_is_whole(rest) && portune_b9bee8f2_is_whole(divisor)) {
    rest = (double)((long long)rest % (long long)divisor);
  }
  while (rest >= divisor) {
    double part = divisor;
    while (2 * part <= rest) {
      part *= 2;
    }
    rest -= part;
  }
  if (rest > 0 && (left < 0) != (right < 0)) {
    rest = divisor - rest;
  }
  return right < 0 ? -rest : rest;
}

/* The functions below set `*defined` to 0 if there is no result, or it cannot be had exactly. */

static inline double portune_b9bee8f2_on_integers(int operation, long long left, long long right,
                                              int* defined) {
  double power = 1;
  switch (operation) {
    case portune_b9bee8f2_power:
      *defined &= right >= 0 && right <= 64;
      for (; right > 0 && *defined; --right) {
        power *= (double)left;
        *defined &= portune_b9bee8f2_is_exact(power);
      }
      return power;
    case portune_b9bee8f2_gcd:
      while (right != 0) {
        const long long rest = left % right;
        left = right;
        right = rest;
      }
      return (double)(left < 0 ? -left : left);
    case portune_b9bee8f2_bit_and:
      return (double)(left & right);
    case portune_b9bee8f2_bit_or:
      return (double)(left | right);
    default:
      return (double)(left ^ right);
  }
}

static inline double portune_b9bee8f2_quotient(double left, double right, int* defined) {
  const double nearly_whole = (left - portune_b9bee8f2_remainder(left, right)) / right;
  *defined &= portune_b9bee8f2_is_exact(nearly_whole);
  return *defined ? (double)(long long)(nearly_whole + (nearly_whole < 0 ? -0.25 : 0.25)) : 0;
}

static inline double portune_b9bee8f2_arithmetic(int operation, double left, double right,
                                             int* defined) {
  *defined &= portune_b9bee8f2_is_exact(left) && portune_b9bee8f2_is_exact(right);
  if (operation >= portune_b9bee8f2_power) {
    *defined = *defined && portune_b9bee8f2_is_whole(left) && portune_b9bee8f2_is_whole(right);
  } else if (operation >= portune_b9bee8f2_divide) {
    *defined &= right != 0;
  }
  switch (*defined ? operation : (int)portune_b9bee8f2_undefined) {
    case portune_b9bee8f2_undefined:
      return 0;
    case portune_b9bee8f2_add:
      return left + right;
    case portune_b9bee8f2_subtract:
      return left - right;
    case portune_b9bee8f2_multiply:
      return left * right;
    case portune_b9bee8f2_divide:
      return left / right;
    case portune_b9bee8f2_floor_divide:
      return portune_b9bee8f2_quotient(left, right, defined);
    case portune_b9bee8f2_modulo:
      return portune_b9bee8f2_remainder(left, right);
    default:
      return portune_b9bee8f2_on_integers(operation, (long long)left, (long long)right, defined);
  }
}

static inline double portune_b9bee8f2_apply(int operation, double left, double right, int* defined) {
  switch (operation) {
    case portune_b9bee8f2_less:
      return left < right;
    case portune_b9bee8f2_equal:
      return left == right;
    case portune_b9bee8f2_min:
      return left < right ? left : right;
    case portune_b9bee8f2_max:
      return left > right ? left : right;
    default:
      left = portune_b9bee8f2_arithmetic(operation, left, right, defined);
      *defined &= portune_b9bee8f2_is_exact(left);
      return left;
  }
}

static inline double portune_b9bee8f2_value(const portune_b9bee8f2_term* terms, int position,
                                        const int64_t* sizes, int* defined) {
  const portune_b9bee8f2_term* term = &terms[position];
  if (term->operation == portune_b9bee8f2_undefined) {
    *defined = 0;
    return 0;
  }
  if (term->operation == portune_b9bee8f2_number) {
    return term->number;
  }
  if (term->operation == portune_b9bee8f2_size) {
    *defined &= portune_b9bee8f2_is_exact((double)sizes[term->first]);
    return (double)sizes[term->first];
  }
  const double first = portune_b9bee8f2_value(terms, term->first, sizes, defined);
  if (term->operation == portune_b9bee8f2_if) {
    return portune_b9bee8f2_value(terms, first != 0 ? term->second : term->third, sizes, defined);
  }
  if (term->operation == portune_b9bee8f2_or) {
    return first != 0 ? first : portune_b9bee8f2_value(terms, term->second, sizes, defined);
  }
  const double second = portune_b9bee8f2_value(terms, term->second, sizes, defined);
  return portune_b9bee8f2_apply(term->operation, first, second, defined);
}

static inline int portune_b9bee8f2_holds(const portune_b9bee8f2_term* terms, int position,
                                     const int64_t* sizes) {
  int defined = 1;
  const double value = portune_b9bee8f2_value(terms, position, sizes, &defined);
  return defined && value != 0;
}

/* From a device and sizes to a configuration. */

typedef struct portune_b9bee8f2_span {
  int first;
  int count;
} portune_b9bee8f2_span;

typedef struct portune_b9bee8f2_build {
  /* For OpenCL, and for CUDA unless that is null. */
  const char* options[2];
  const char* defines;
  /* The term that holds at the sizes where the configuration is valid. */
  int condition;
} portune_b9bee8f2_build;

typedef struct portune_b9bee8f2_candidate {
  int configuration;
  /* Where it ran. */
  int shape;
  /* Whether only other devices ran it. */
  int borrowed;
} portune_b9bee8f2_candidate;

/* What serves at one tuned shape, and at those that are nearer to it than to any other. */
typedef struct portune_b9bee8f2_point {
  int shape;
  /* For the very device at the very shape; -1 if there is none. */
  int winner;
  /* For all else, best first. */
  portune_b9bee8f2_span candidates;
  /* A PORTUNE_SIZE_ constant, for a candidate that did not run at the sizes asked for. */
  int size_match;
} portune_b9bee8f2_point;

typedef struct portune_b9bee8f2_table {
  int size_count;
  int device_count;
  const char* compiler_options[2];
  const portune_b9bee8f2_device* devices;
  /* The points of each device, and then of each family. No span is empty. */
  const portune_b9bee8f2_span* views;
  const portune_b9bee8f2_point* points;
  const portune_b9bee8f2_candidate* candidates;
  const portune_b9bee8f2_build* builds;
  const portune_b9bee8f2_term* terms;
  /* A shape is a value for each size. */
  const int64_t* shapes;
  const char* const* shape_texts;
} portune_b9bee8f2_table;

/* The product of the sizes' ratios, or 0 if they are all the same. */
static inline double portune_b9bee8f2_distance(const int64_t* left, const int64_t* right, int count) {
  double distance = 1;
  int differ = 0;
  for (int i = 0; i < count; ++i) {
    differ |= left[i] != right[i];
    distance *= portune_b9bee8f2_ratio(left[i] > 0 ? (double)left[i] + 1 : 1,
                                   right[i] > 0 ? (double)right[i] + 1 : 1);
  }
  return differ ? distance : 0;
}

static inline double portune_b9bee8f2_distance_to(const portune_b9bee8f2_table* table, int shape,
                                              const int64_t* sizes) {
  return portune_b9bee8f2_distance(table->shapes + (long long)shape * table->size_count, sizes,
                               table->size_count);
}

static inline const portune_b9bee8f2_point* portune_b9bee8f2_nearest(const portune_b9bee8f2_table* table,
                                                             portune_b9bee8f2_span view,
                                                             const int64_t* sizes) {
  const portune_b9bee8f2_point* points = table->points + view.first;
  double least = portune_b9bee8f2_distance_to(table, points[0].shape, sizes);
  int nearest = 0;
  for (int i = 1; i < view.count; ++i) {
    const double distance = portune_b9bee8f2_distance_to(table, points[i].shape, sizes);
    if (distance < least) {
      least = distance;
      nearest = i;
    }
  }
  return &points[nearest];
}

/* Its configuration is -1 if none will do. */
static inline portune_b9bee8f2_candidate portune_b9bee8f2_first_fit(const portune_b9bee8f2_table* table,
                                                            const portune_b9bee8f2_point* point,
                                                            int is_tuned, const int64_t* sizes) {
  portune_b9bee8f2_candidate found = {-1, point->shape, 0};
  if (is_tuned && portune_b9bee8f2_distance_to(table, point->shape, sizes) <= 0) {
    found.configuration = point->winner;
  }
  for (int i = 0; i < point->candidates.count && found.configuration < 0; ++i) {
    const portune_b9bee8f2_candidate next = table->candidates[point->candidates.first + i];
    if (portune_b9bee8f2_distance_to(table, next.shape, sizes) <= 0 ||
        portune_b9bee8f2_holds(table->terms, table->builds[next.configuration].condition, sizes)) {
      found = next;
    }
  }
  return found;
}

static inline const char* portune_b9bee8f2_text_for(const char* const* texts, int backend) {
  return backend == portune_b9bee8f2_cuda && texts[1] ? texts[1] : texts[0];
}

/* Returns the configuration's number. If there is none, returns -1 and leaves `answer` alone. */
static inline int portune_b9bee8f2_choose(const portune_b9bee8f2_table* table, const char* device,
                                      const char* backend, int compute_units, const int64_t* sizes,
                                      portune_answer* answer) {
  const portune_b9bee8f2_match match = portune_b9bee8f2_match_device(table->devices, table->device_count,
                                                             device, backend, compute_units);
  const int view = match.device >= 0 ? match.device : table->device_count + match.family;
  const portune_b9bee8f2_point* point = portune_b9bee8f2_nearest(table, table->views[view], sizes);
  const portune_b9bee8f2_candidate found =
      portune_b9bee8f2_first_fit(table, point, match.kind == PORTUNE_DEVICE_TUNED, sizes);
  if (found.configuration >= 0 && answer) {
    const portune_b9bee8f2_build* build = &table->builds[found.configuration];
    const int ran_there = point->size_match < PORTUNE_SIZE_PREDICTED &&
                          portune_b9bee8f2_distance_to(table, found.shape, sizes) <= 0;
    answer->device_match = found.borrowed ? (int)PORTUNE_DEVICE_OTHER : match.kind;
    answer->size_match = ran_there ? (int)PORTUNE_SIZE_TUNED : point->size_match;
    answer->device = match.device >= 0 && !found.borrowed ? table->devices[match.device].label : "";
    answer->sizes = table->shape_texts[found.shape];
    answer->options = portune_b9bee8f2_text_for(build->options, match.backend);
    answer->defines = build->defines;
    answer->compiler_options = portune_b9bee8f2_text_for(table->compiler_options, match.backend);
  }
  return found.configuration;
}

#endif

PORTUNE_HEADER_FUNCTION const portune_scale_configuration* portune_scale_lookup_class(
    const char* device, const char* backend, int compute_units, int64_t size_n, portune_answer* answer) {
  static const portune_scale_configuration configurations[] = {
      {64, "right"}, {16, "right"}, {256, "right"},
  };
  static const portune_b9bee8f2_build builds[] = {
      {{"-Dstyle=right -cl-mad-enable", NULL},
       "#define style right\n", 4},
      {{"-Dstyle=right -cl-mad-enable", NULL},
       "#define style right\n", 7},
      {{"-Dstyle=right -cl-mad-enable", NULL},
       "#define style right\n", 10},
  };
  static const portune_b9bee8f2_device devices[] = {
      {"pthread-haswell-AMD EPYC", "pthread-haswell-AMD EPYC", 1, 1, 2},
  };
  static const portune_b9bee8f2_span views[] = {
      {0, 4}, {4, 4}, {4, 4}, {4, 4}, {4, 4}, {4, 4}, {4, 4},
  };
  static const portune_b9bee8f2_point points[] = {
      {1, 0, {0, 3}, 1}, {2, 1, {3, 3}, 1}, {3, 0, {6, 3}, 1}, {0, 2, {9, 3}, 1},
      {1, -1, {0, 3}, 1}, {2, -1, {3, 3}, 1}, {3, -1, {6, 3}, 1}, {0, -1, {9, 3}, 1},
  };
  static const portune_b9bee8f2_candidate candidates[] = {
      {0, 1, 0}, {1, 1, 0}, {2, 2, 0}, {1, 2, 0}, {0, 2, 0}, {2, 2, 0}, {0, 3, 0}, {2, 3, 0},
      {1, 3, 0}, {2, 0, 0}, {0, 0, 0}, {1, 0, 0},
  };
  static const portune_b9bee8f2_term terms[] = {
      {2, 0, 0, 0, 0.0}, {1, 0, 0, 0, 64.0}, {14, 0, 1, 0, 0.0}, {1, 0, 0, 0, 0.0},
      {6, 2, 3, 0, 0.0}, {1, 0, 0, 0, 16.0}, {14, 0, 5, 0, 0.0}, {6, 6, 3, 0, 0.0},
      {1, 0, 0, 0, 256.0}, {14, 0, 8, 0, 0.0}, {6, 9, 3, 0, 0.0},
  };
  static const int64_t shapes[] = {
      262144, 64, 1024, 16384,
  };
  static const char* const shape_texts[] = {
      "n=262144", "n=64", "n=1024", "n=16384",
  };
  static const portune_b9bee8f2_table table = {
      1, 1, {"-cl-mad-enable", NULL},
      devices, views, points, candidates, builds, terms, shapes, shape_texts};
  const int64_t sizes[] = {size_n, 0};
  const int found = portune_b9bee8f2_choose(&table, device, backend, compute_units, sizes, answer);
  return found < 0 ? NULL : &configurations[found];
}

PORTUNE_HEADER_FUNCTION const portune_scale_configuration* portune_scale_lookup(
    const char* device, int64_t size_n, portune_answer* answer) {
  return portune_scale_lookup_class(device, NULL, 0, size_n, answer);
}

#endif
