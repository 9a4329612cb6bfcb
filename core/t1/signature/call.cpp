#include "core/t1/signature/call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace portune::t1::signature {
namespace {

using Kind = Passed::Kind;

enum class Fit : std::uint8_t { right, doubtful, other_type, other_kind };

/// Signedness makes no difference.
bool are_alike(ElementType first, ElementType second) {
  return size_of(first) == size_of(second) && is_integer(first) == is_integer(second);
}

Fit fit_of_value(const Passed& passed, const Numbers& taken, Language language) {
  const std::size_t lanes = taken.width == 3 && language == Language::opencl ? 4 : taken.width;
  if (lanes * size_of(taken.lane_type) != passed.type.bytes()) {
    return Fit::other_kind;
  }
  return passed.type.is_custom() || are_alike(passed.type.lane_type, taken.lane_type)
             ? Fit::right
             : Fit::other_type;
}

/// The width of a vector type does not count, since kernels load floats as float4 and back.
Fit fit_of_elements(const Passed& passed, ElementType taken) {
  const ElementType given = passed.type.lane_type;
  if (passed.type.is_custom() || are_alike(given, taken)) {
    return Fit::right;
  }
  if (passed.kind == Kind::local) {
    // It has no contents, so the type only sets its size, which is often given in bytes.
    return size_of(given) == 1 || size_of(given) >= size_of(taken) ? Fit::right : Fit::other_type;
  }
  const bool is_seen_as_bytes = size_of(taken) == 1;
  const bool is_packed = size_of(given) == 1 && is_integer(taken);
  const bool is_half_as_bits = size_of(given) == 2 && size_of(taken) == 2;
  const bool has_room =
      passed.is_scratch && (size_of(given) == 1 || size_of(given) >= size_of(taken));
  return is_seen_as_bytes || is_packed || is_half_as_bits || has_room ? Fit::doubtful
                                                                      : Fit::other_type;
}

Fit fit_of(const Passed& passed, const KernelType& taken, Language language) {
  if (taken.is_handle) {
    return Fit::other_kind;
  }
  if (!taken.is_pointer.has_value()) {
    return Fit::right;
  }
  if (passed.kind == Kind::scalar) {
    if (*taken.is_pointer) {
      return passed.is_null && taken.space != AddressSpace::local ? Fit::right : Fit::other_kind;
    }
    return taken.numbers ? fit_of_value(passed, *taken.numbers, language) : Fit::right;
  }
  if (!*taken.is_pointer) {
    // CUDA passes an address as any other value, and a structure may wrap one.
    if (language == Language::cuda && !taken.numbers) {
      return Fit::right;
    }
    const bool holds_address = language == Language::cuda && taken.numbers->width == 1 &&
                               are_alike(taken.numbers->lane_type, ElementType::uint64);
    return holds_address ? Fit::other_type : Fit::other_kind;
  }
  if (taken.space != AddressSpace::unstated &&
      (taken.space == AddressSpace::local) != (passed.kind == Kind::local)) {
    return Fit::other_kind;
  }
  return taken.numbers ? fit_of_elements(passed, taken.numbers->lane_type) : Fit::right;
}

std::string description_of(const Passed& passed) {
  const char* kind = passed.kind == Kind::scalar   ? "a Scalar"
                     : passed.kind == Kind::vector ? "a Vector"
                                                   : "Local memory";
  return fmt::format(
      "{} of {}{}", kind, passed.type.name,
      passed.type.is_custom() ? fmt::format(" ({} bytes)", passed.type.bytes()) : "");
}

std::string description_of(const KernelType& type) {
  if (type.is_handle) {
    return "which a problem file cannot pass";
  }
  if (type.is_pointer != true) {
    return type.numbers ? "a scalar " + type_name(*type.numbers) : "which is no pointer";
  }
  const char* space = type.space == AddressSpace::local      ? "local "
                      : type.space == AddressSpace::constant ? "constant "
                      : type.space == AddressSpace::global   ? "global "
                                                             : "";
  return fmt::format("a pointer to {}{}", space,
                     type.numbers ? type_name(*type.numbers) : "memory");
}

/// Those that go to the kernel's parameters.
std::vector<Passed> arguments_for(const Call& call, std::size_t parameters) {
  std::vector<Passed> passed(call.arguments.begin(), call.arguments.end());
  if (call.language == Language::cuda) {
    std::erase_if(passed, [](const Passed& argument) { return argument.kind == Kind::local; });
  } else if (passed.size() == parameters + 1 && passed.back().kind == Kind::local) {
    // It only takes up room.
    passed.pop_back();
  }
  return passed;
}

std::string count_mismatch(const Call& call, std::span<const Passed> passed,
                           std::span<const Declarator> parameters) {
  std::vector<std::string> taken(parameters.size());
  std::ranges::transform(parameters, taken.begin(), &Declarator::spelling);
  std::vector<std::string> given(passed.size());
  std::ranges::transform(passed, given.begin(), &Passed::name);
  return call.place.locate(fmt::format(
      "{} takes {} argument{} ({}), but is given {} ({})", call.callee, taken.size(),
      taken.size() == 1 ? "" : "s", fmt::join(taken, ", "), given.size(), fmt::join(given, ", ")));
}

}  // namespace

Findings compare(const Call& call, std::span<const Declarator> parameters) {
  const std::vector<Passed> arguments = arguments_for(call, parameters.size());
  if (arguments.size() != parameters.size()) {
    return {.mismatch = count_mismatch(call, arguments, parameters)};
  }
  Findings findings;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Passed& passed = arguments[i];
    const KernelType& taken = parameters[i].type;
    const Fit fit = fit_of(passed, taken, call.language);
    if (fit == Fit::other_kind || (fit != Fit::right && !passed.is_reinterpreted)) {
      std::string finding = passed.place.locate(fmt::format(
          "'{}' is {}, but argument {} of {} is '{}', {}{}", passed.name, description_of(passed),
          i + 1, call.callee, parameters[i].spelling, description_of(taken),
          fit == Fit::other_kind ? "" : R"(; if that is meant, add "Reinterpret": true)"));
      if (fit != Fit::doubtful) {
        return {.mismatch = std::move(finding)};
      }
      findings.notes.push_back(std::move(finding));
    }
    if (passed.is_checked_output && taken.is_pointer == true &&
        (taken.is_const || taken.space == AddressSpace::constant)) {
      findings.notes.push_back(passed.place.locate(
          fmt::format("'{}' is checked as an output, but {} only reads it ('{}'); make it ReadOnly",
                      passed.name, call.callee, parameters[i].spelling)));
    }
  }
  return findings;
}

std::string type_name(const Numbers& numbers) {
  return name_of(numbers.lane_type) +
         (numbers.width == 1
              ? ""
              : fmt::format("{}{}", is_integer(numbers.lane_type) ? " x " : "", numbers.width));
}

}  // namespace portune::t1::signature
