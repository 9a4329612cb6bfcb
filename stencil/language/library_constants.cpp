#include <cfloat>
#include <limits>
#include <map>
#include <numbers>

#include "stencil/language/library.hpp"

namespace portune::stencil {
namespace {

std::map<std::string, TypedNumber> library_constants() {
  using enum ElementType;
  namespace numbers = std::numbers;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::map<std::string, TypedNumber> all{
      {"true", {std::int64_t{1}}},
      {"false", {std::int64_t{0}}},
      {"CHAR_BIT", {std::int64_t{8}}},
      {"FLT_MAX", {double{FLT_MAX}, float32}},
      {"MAXFLOAT", {double{FLT_MAX}, float32}},
      {"FLT_MIN", {double{FLT_MIN}, float32}},
      {"FLT_EPSILON", {double{FLT_EPSILON}, float32}},
      {"DBL_MAX", {DBL_MAX, float64}},
      {"DBL_MIN", {DBL_MIN, float64}},
      {"DBL_EPSILON", {DBL_EPSILON, float64}},
      {"INFINITY", {infinity, float32}},
      {"HUGE_VALF", {infinity, float32}},
      {"HUGE_VAL", {infinity, float64}},
      {"NAN", {std::numeric_limits<double>::quiet_NaN(), float32}}};
  const std::map<std::string, double> reals{{"M_E", numbers::e},
                                            {"M_LOG2E", numbers::log2e},
                                            {"M_LN2", numbers::ln2},
                                            {"M_LOG10E", numbers::log10e},
                                            {"M_LN10", numbers::ln10},
                                            {"M_PI", numbers::pi},
                                            {"M_PI_2", numbers::pi / 2},
                                            {"M_PI_4", numbers::pi / 4},
                                            {"M_1_PI", numbers::inv_pi},
                                            {"M_2_PI", 2 * numbers::inv_pi},
                                            {"M_SQRT2", numbers::sqrt2},
                                            {"M_SQRT1_2", numbers::sqrt2 / 2},
                                            {"M_2_SQRTPI", 2 * numbers::inv_sqrtpi}};
  for (const auto& [name, value] : reals) {
    all[name] = {value, float64};
    all[name + "_F"] = {*converted({value, float64}, float32), float32};
  }
  const std::map<std::string, ElementType> integers{
      {"CHAR", int8}, {"SHRT", int16},  {"INT", int32},   {"LONG", int64}, {"LLONG", int64},
      {"INT8", int8}, {"INT16", int16}, {"INT32", int32}, {"INT64", int64}};
  for (const auto& [name, type] : integers) {
    const ElementType twin = unsigned_type(type);
    all[name + "_MIN"] = {lowest_of(type).value, promoted(type)};
    all[name + "_MAX"] = {highest_of(type).value, promoted(type)};
    all["U" + name + "_MAX"] = {highest_of(twin).value, promoted(twin)};
  }
  return all;
}

}  // namespace

std::optional<TypedNumber> library_constant(const std::string& name) {
  static const std::map<std::string, TypedNumber> constants = library_constants();
  const auto found = constants.find(name);
  return found == constants.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace portune::stencil
