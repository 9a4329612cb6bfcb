#pragma once
/* What a device's name tells. Case, spaces and punctuation do not count. */

/* NOLINTBEGIN(modernize-*, readability-i*): this is C */
enum {
  portune_rule_no_family,
  portune_rule_cpu,
  portune_rule_nvidia_gpu,
  portune_rule_amd_gpu,
  portune_rule_intel_gpu,
  portune_rule_other_gpu,
  portune_rule_family_count
};

static inline int portune_rule_is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/* In lower case, whatever the locale; 0 for what parts words. */
static inline int portune_rule_letter(char byte) {
  const int code = byte & 0xff;
  if (code >= 'A' && code <= 'Z') {
    return code - 'A' + 'a';
  }
  return (code >= 'a' && code <= 'z') || portune_rule_is_digit(byte) || code > 127 ? code : 0;
}

/* The start of the first word from `text` on, or its end. */
static inline const char* portune_rule_first_word(const char* text) {
  while (*text && !portune_rule_letter(*text)) {
    ++text;
  }
  return text;
}

static inline const char* portune_rule_next_word(const char* word) {
  while (portune_rule_letter(*word)) {
    ++word;
  }
  return portune_rule_first_word(word);
}

static inline int portune_rule_same_text(const char* left, const char* right) {
  while (*left && *left == *right) {
    ++left;
    ++right;
  }
  return *left == *right;
}

static inline int portune_rule_same_name(const char* left, const char* right) {
  left = portune_rule_first_word(left);
  right = portune_rule_first_word(right);
  while (*left && portune_rule_letter(*left) == portune_rule_letter(*right)) {
    left = portune_rule_first_word(left + 1);
    right = portune_rule_first_word(right + 1);
  }
  return !*left && !*right;
}

static inline int portune_rule_same_word(const char* left, const char* right) {
  while (portune_rule_letter(*left) && portune_rule_letter(*left) == portune_rule_letter(*right)) {
    ++left;
    ++right;
  }
  return !portune_rule_letter(*left) && !portune_rule_letter(*right);
}

static inline int portune_rule_has_word(const char* name, const char* word) {
  name = portune_rule_first_word(name);
  while (*name && !portune_rule_same_word(name, word)) {
    name = portune_rule_next_word(name);
  }
  return *name != '\0';
}

/* Each pattern is followed by a space. In one, '#' is a number, and a last '*' is any ending. */
static inline int portune_rule_fits(const char* word, const char* patterns) {
  while (*patterns) {
    const char* rest = word;
    while (*patterns == '#' ? portune_rule_is_digit(*rest)
                            : *patterns == portune_rule_letter(*rest)) {
      do {
        ++rest;
      } while (*patterns == '#' && portune_rule_is_digit(*rest));
      ++patterns;
    }
    if (*patterns == '*' || (*patterns == ' ' && !portune_rule_letter(*rest))) {
      return 1;
    }
    while (*patterns++ != ' ') {
    }
  }
  return 0;
}

/* Whether it tells one chip from another, as "A100" and "2080" do, and "80GB" does not. */
static inline int portune_rule_is_part_number(const char* word) {
  int length = 0;
  int digits = 0;
  for (; portune_rule_letter(word[length]); ++length) {
    digits += portune_rule_is_digit(word[length]);
  }
  return digits >= 2 && length >= 3 && !portune_rule_fits(word, "#gb #mb #ghz #mhz #th avx# ");
}

static inline int portune_rule_family_of(const char* name) {
  /* The surer signs come first, since a CPU's name may mention its graphics. */
  static const struct {
    int family;
    const char* patterns;
  } signs[] = {
      {portune_rule_cpu, "cpu pthread processor xeon epyc ryzen neoverse cortex a64fx power# "},
      {portune_rule_nvidia_gpu, "nvidia geforce rtx* gtx* tesla quadro titan* "},
      {portune_rule_amd_gpu, "radeon instinct firepro gfx#* "},
      {portune_rule_other_gpu, "apple mali adreno powervr "},
      {portune_rule_intel_gpu, "arc iris uhd graphics max flex "},
      {portune_rule_cpu, "core i3 i5 i7 i9 "},
      {portune_rule_amd_gpu, "mi#* w# rx* "},
      {portune_rule_nvidia_gpu, "a#* b# gb# gh# h# k#* l#* p# t# v#* "},
      {portune_rule_other_gpu, "gpu "}};
  for (unsigned i = 0; i < sizeof signs / sizeof *signs; ++i) {
    const char* word = portune_rule_first_word(name);
    for (; *word; word = portune_rule_next_word(word)) {
      if (portune_rule_fits(word, signs[i].patterns)) {
        return signs[i].family;
      }
    }
  }
  return portune_rule_no_family;
}

/* 0 unless `name` has the part number of `model`, or all its words; otherwise more, the more alike
 * they are. */
static inline double portune_rule_likeness(const char* name, const char* model) {
  int words = 0;
  int shared = 0;
  int shares_number = 0;
  const char* word = portune_rule_first_word(model);
  for (; *word; word = portune_rule_next_word(word)) {
    ++words;
    if (portune_rule_has_word(name, word)) {
      ++shared;
      shares_number |= portune_rule_is_part_number(word);
    }
  }
  return shares_number || (words > 0 && shared == words) ? 1.0 * shared * shared / words : 0;
}
/* NOLINTEND(modernize-*, readability-i*) */
