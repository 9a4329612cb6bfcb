// Makes a shared library a workload that `portune tune` accepts.
#pragma once

#include "portune/workload.hpp"

namespace portune {

/// Raised whenever a type in these headers changes its layout.
inline constexpr int plugin_abi_version = 4;

struct PluginEntry {
  int abi_version = plugin_abi_version;
  /// The caller owns the result.
  Workload* (*create)(Setup& setup) = nullptr;
};

}  // namespace portune

/// Use once in a library, outside any namespace. `Type` is constructed from a `portune::Setup&`.
#define PORTUNE_WORKLOAD(Type)                                                            \
  extern "C" [[gnu::visibility("default")]] const portune::PluginEntry portune_workload { \
    .create = [](portune::Setup& setup) -> portune::Workload* { return new Type(setup); } \
  }
