// Lets the installed types, which know nothing of core/support/wire.hpp, travel in messages.
#pragma once

#include "core/support/wire.hpp"
#include "portune/workload.hpp"

namespace portune::wire {

template <>
struct Fields<Parameter> {
  static auto of(auto& self) {
    return std::tie(self.name, self.values, self.default_value, self.binding, self.uniform);
  }
};

template <>
struct Fields<Range> {
  static auto of(auto& self) { return std::tie(self.begin, self.end); }
};

/// Its shape, without how it is checked.
template <>
struct Fields<Buffer> {
  static auto of(auto& self) {
    return std::tie(self.name, self.type, self.length, self.access, self.distribution, self.halo);
  }
};

template <>
struct Fields<Work> {
  static auto of(auto& self) {
    return std::tie(self.amount, self.unit, self.bytes, self.operations);
  }
};

template <>
struct Fields<Phase> {
  static auto of(auto& self) { return std::tie(self.shares, self.divisible); }
};

template <>
struct Fields<Plan> {
  static auto of(auto& self) { return std::tie(self.steps, self.phases); }
};

template <>
struct Fields<Position> {
  static auto of(auto& self) { return std::tie(self.step, self.phase); }
};

}  // namespace portune::wire
