#pragma once
/* Which of the tuned classes of device a caller has. */

#include "analysis/lookup/rule/names.h"
#include "portune/answer.h"

/* NOLINTBEGIN(modernize-*, readability-i*): this is C */
enum { portune_rule_any_backend, portune_rule_opencl, portune_rule_cuda };

typedef struct portune_rule_device {
  const char* label;
  const char* model;
  int family;
  int backend;
  /* 0 where unknown. */
  int compute_units;
} portune_rule_device;

typedef struct portune_rule_match {
  /* A PORTUNE_DEVICE_ constant. */
  int kind;
  /* The class to go by, or -1 and the family of the device. */
  int device;
  int family;
  /* The one that was asked for, or else that of the class. */
  int backend;
} portune_rule_match;

static inline int portune_rule_backend_of(const char* name) {
  if (name && portune_rule_same_name(name, "opencl")) {
    return portune_rule_opencl;
  }
  return name && portune_rule_same_name(name, "cuda") ? portune_rule_cuda
                                                      : portune_rule_any_backend;
}

/* At least 1: how many times as large one is as the other. */
static inline double portune_rule_ratio(double left, double right) {
  return left > right ? left / right : right / left;
}

/* 0 if nothing speaks against the class. Another back end is worse than any other difference. */
static inline double portune_rule_misfit(const portune_rule_device* known, int backend, int units) {
  const int other_backend = backend && known->backend && backend != known->backend;
  const int has_units = units > 0 && known->compute_units > 0;
  return other_backend + (has_units ? 1 - 1 / portune_rule_ratio(units, known->compute_units) : 0);
}

/* Finds the class with that very name. If there are several, none is sure to be the device. */
static inline portune_rule_match portune_rule_match_name(const portune_rule_device* devices,
                                                         int count, const char* name, int backend,
                                                         int units) {
  portune_rule_match match = {PORTUNE_DEVICE_SIMILAR, -1, portune_rule_no_family, backend};
  double least = 0;
  int fitting = 0;
  for (int i = 0; i < count; ++i) {
    const portune_rule_device* known = &devices[i];
    const double misfit = portune_rule_misfit(known, backend, units);
    if (misfit <= 0 && portune_rule_same_text(name, known->label)) {
      match.device = i;
      fitting = 1;
      break;
    }
    if (*portune_rule_first_word(name) && (portune_rule_same_name(name, known->label) ||
                                           portune_rule_same_name(name, known->model))) {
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

static inline portune_rule_match portune_rule_match_kin(const portune_rule_device* devices,
                                                        int count, const char* name, int backend,
                                                        int units) {
  portune_rule_match match = {PORTUNE_DEVICE_OTHER, -1, portune_rule_family_of(name), backend};
  double most = 0;
  for (int i = 0; i < count; ++i) {
    const portune_rule_device* known = &devices[i];
    if (match.family && known->family && known->family != match.family) {
      continue;
    }
    const double likeness = portune_rule_likeness(name, known->model);
    if (likeness > most || (likeness > 0 && likeness >= most &&
                            portune_rule_misfit(known, backend, units) <
                                portune_rule_misfit(&devices[match.device], backend, units))) {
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
static inline portune_rule_match portune_rule_match_device(const portune_rule_device* devices,
                                                           int count, const char* name,
                                                           const char* backend_name, int units) {
  const char* text = name ? name : "";
  const int backend = portune_rule_backend_of(backend_name);
  portune_rule_match match = portune_rule_match_name(devices, count, text, backend, units);
  if (match.device < 0) {
    match = portune_rule_match_kin(devices, count, text, backend, units);
  }
  if (match.device >= 0 && !backend) {
    match.backend = devices[match.device].backend;
  }
  return match;
}
/* NOLINTEND(modernize-*, readability-i*) */
