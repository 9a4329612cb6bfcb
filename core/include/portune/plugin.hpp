// Makes a shared library a workload that `portune tune` accepts. It includes all that a Workload
// needs; docs/workloads.md is the guide.
#pragma once

#include <cstddef>

#include "portune/workload.hpp"

/// Use once in a library, outside any namespace. `Type` is constructed from a `portune::Setup&`.
#define PORTUNE_WORKLOAD(Type)                                                                    \
  extern "C" [[gnu::visibility("default")]] const portune::loader::PluginEntry portune_workload { \
    .create = [](portune::Setup& setup) -> portune::Workload* { return new Type(setup); }         \
  }

// Only for that macro, and for portune's loader.
namespace portune::loader {

/// The loader refuses a library in which either number differs from its own.
struct PluginEntry {
  /// Raised whenever a type in these headers changes its members or its virtual functions.
  int abi_version = 5;
  /// Tells apart standard libraries, and modes of one, whose strings or vectors differ.
  std::size_t type_sizes =
      sizeof(Declaration) + sizeof(Parameter) + sizeof(Buffer) + sizeof(Program) + sizeof(Launch);
  /// The caller owns the result.
  Workload* (*create)(Setup& setup) = nullptr;
};

}  // namespace portune::loader
