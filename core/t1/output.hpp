// How a writable vector is verified.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/t1/fill.hpp"

namespace portune::t1 {

/// The keys that say how to check an output. They may stand on its argument or on its reference.
[[nodiscard]] std::vector<std::string> check_keys();

/// `{Absolute, Relative}`, with at least one of them.
[[nodiscard]] Tolerance read_tolerance(const Node& object, const Scope& scope);

class Output {
 public:
  /// `reference` is the entry of `ReferenceArguments` that targets `argument`, if there is one.
  Output(const Node& argument, const std::optional<Node>& reference, FillTarget target,
         const Scope& scope, Files& files);

  [[nodiscard]] const Check& check() const { return m_check; }
  [[nodiscard]] const std::optional<Fill>& reference() const { return m_reference; }
  /// In lanes.
  [[nodiscard]] std::optional<Range> checked_range(std::span<const Value> configuration) const;
  /// Stands for the comparison, the tolerance and the range.
  [[nodiscard]] std::string check_meaning() const;

 private:
  struct Bounds {
    Place place;
    Formula begin;
    Formula end;
  };

  void read_range(const Node& range, const Scope& scope);
  void read_reference(const Node& reference, const Scope& scope, Files& files);

  FillTarget m_target;
  Check m_check;
  std::optional<Bounds> m_bounds;
  std::optional<Fill> m_reference;
};

}  // namespace portune::t1
