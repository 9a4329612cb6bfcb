#pragma once
#include <cstdlib>
inline double knob_(const char* n, double d) {
  const char* v = std::getenv(n);
  return v ? std::atof(v) : d;
}
#define KNOB(n, d)                        \
  ([] {                                   \
    static const double v = knob_(#n, d); \
    return v;                             \
  }())
