#pragma once
/* What is left of a problem's conditions once the parameters have values: arithmetic on the sizes,
 * by Python's rules. */

#include <stdint.h> /* NOLINT(modernize-deprecated-headers): this is C */

/* NOLINTBEGIN(modernize-*, readability-i*): this is C */
enum {
  portune_rule_undefined,
  portune_rule_number,
  /* The one at the position `first`. */
  portune_rule_size,
  /* `second if first else third` */
  portune_rule_if,
  portune_rule_or,
  portune_rule_less,
  portune_rule_equal,
  portune_rule_min,
  portune_rule_max,
  /* From here on, the operands must be exact. */
  portune_rule_add,
  portune_rule_subtract,
  portune_rule_multiply,
  portune_rule_divide,
  portune_rule_floor_divide,
  portune_rule_modulo,
  /* From here on, they must be whole too. */
  portune_rule_power,
  portune_rule_gcd,
  portune_rule_bit_and,
  portune_rule_bit_or,
  portune_rule_bit_xor
};

typedef struct portune_rule_term {
  int operation;
  /* The positions of other terms. */
  int first;
  int second;
  int third;
  double number;
} portune_rule_term;

/* Whether a double holds every integer of that magnitude. */
static inline int portune_rule_is_exact(double number) {
  return number > -9007199254740992.0 && number < 9007199254740992.0;
}

static inline int portune_rule_is_whole(double exact) { return (double)(long long)exact == exact; }

/* With the sign of `right`, which is not 0. It needs no maths library. */
static inline double portune_rule_remainder(double left, double right) {
  const double divisor = right < 0 ? -right : right;
  double rest = left < 0 ? -left : left;
  if (portune_rule_is_whole(rest) && portune_rule_is_whole(divisor)) {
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

static inline double portune_rule_on_integers(int operation, long long left, long long right,
                                              int* defined) {
  double power = 1;
  switch (operation) {
    case portune_rule_power:
      *defined &= right >= 0 && right <= 64;
      for (; right > 0 && *defined; --right) {
        power *= (double)left;
        *defined &= portune_rule_is_exact(power);
      }
      return power;
    case portune_rule_gcd:
      while (right != 0) {
        const long long rest = left % right;
        left = right;
        right = rest;
      }
      return (double)(left < 0 ? -left : left);
    case portune_rule_bit_and:
      return (double)(left & right);
    case portune_rule_bit_or:
      return (double)(left | right);
    default:
      return (double)(left ^ right);
  }
}

static inline double portune_rule_quotient(double left, double right, int* defined) {
  const double nearly_whole = (left - portune_rule_remainder(left, right)) / right;
  *defined &= portune_rule_is_exact(nearly_whole);
  return *defined ? (double)(long long)(nearly_whole + (nearly_whole < 0 ? -0.25 : 0.25)) : 0;
}

static inline double portune_rule_arithmetic(int operation, double left, double right,
                                             int* defined) {
  *defined &= portune_rule_is_exact(left) && portune_rule_is_exact(right);
  if (operation >= portune_rule_power) {
    *defined = *defined && portune_rule_is_whole(left) && portune_rule_is_whole(right);
  } else if (operation >= portune_rule_divide) {
    *defined &= right != 0;
  }
  switch (*defined ? operation : (int)portune_rule_undefined) {
    case portune_rule_undefined:
      return 0;
    case portune_rule_add:
      return left + right;
    case portune_rule_subtract:
      return left - right;
    case portune_rule_multiply:
      return left * right;
    case portune_rule_divide:
      return left / right;
    case portune_rule_floor_divide:
      return portune_rule_quotient(left, right, defined);
    case portune_rule_modulo:
      return portune_rule_remainder(left, right);
    default:
      return portune_rule_on_integers(operation, (long long)left, (long long)right, defined);
  }
}

static inline double portune_rule_apply(int operation, double left, double right, int* defined) {
  switch (operation) {
    case portune_rule_less:
      return left < right;
    case portune_rule_equal:
      return left == right;
    case portune_rule_min:
      return left < right ? left : right;
    case portune_rule_max:
      return left > right ? left : right;
    default:
      left = portune_rule_arithmetic(operation, left, right, defined);
      *defined &= portune_rule_is_exact(left);
      return left;
  }
}

static inline double portune_rule_value(const portune_rule_term* terms, int position,
                                        const int64_t* sizes, int* defined) {
  const portune_rule_term* term = &terms[position];
  if (term->operation == portune_rule_undefined) {
    *defined = 0;
    return 0;
  }
  if (term->operation == portune_rule_number) {
    return term->number;
  }
  if (term->operation == portune_rule_size) {
    *defined &= portune_rule_is_exact((double)sizes[term->first]);
    return (double)sizes[term->first];
  }
  const double first = portune_rule_value(terms, term->first, sizes, defined);
  if (term->operation == portune_rule_if) {
    return portune_rule_value(terms, first != 0 ? term->second : term->third, sizes, defined);
  }
  if (term->operation == portune_rule_or) {
    return first != 0 ? first : portune_rule_value(terms, term->second, sizes, defined);
  }
  const double second = portune_rule_value(terms, term->second, sizes, defined);
  return portune_rule_apply(term->operation, first, second, defined);
}

static inline int portune_rule_holds(const portune_rule_term* terms, int position,
                                     const int64_t* sizes) {
  int defined = 1;
  const double value = portune_rule_value(terms, position, sizes, &defined);
  return defined && value != 0;
}
/* NOLINTEND(modernize-*, readability-i*) */
