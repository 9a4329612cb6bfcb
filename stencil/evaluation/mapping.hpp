// Applies a function of scalars to every lane. The loops are flattened so that they are vectorised.
#pragma once

#include "stencil/evaluation/pass.hpp"
#include "stencil/evaluation/radius.hpp"

namespace portune::stencil::host {

template <class Result, class Function, class... T>
[[gnu::flatten]] void map_arrays(std::size_t count, Function function, Result* __restrict results,
                                 const T*... operands) {
  for (std::size_t lane = 0; lane < count; ++lane) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a stencil's char is a number
    results[lane] = static_cast<Result>(function(operands[lane]...));
  }
}

/// From operands of type T to a Result, with no radius.
template <class T, class Result = T, class Function, class... Operands>
void map_values(const Pass& pass, ElementType type, Lanes& result, Function function,
                Operands&... operands) {
  const bool uniform = Pass::align(operands...);
  map_arrays(pass.lanes(uniform), function, result.overwrite<Result>(type, uniform),
             operands.template values<T>()...);
}

template <class T>
struct Balls {
  explicit Balls(const Lanes& lanes) : values(lanes.values<T>()), radii(lanes.radii<T>()) {}

  [[nodiscard]] Ball<T> operator[](std::size_t lane) const { return {values[lane], radii[lane]}; }

  const T* values;
  const T* radii;
};

template <class Result, class Function, class... T>
[[gnu::flatten]] void map_ball_arrays(std::size_t count, Function function,
                                      Result* __restrict values, Result* __restrict radii,
                                      Balls<T>... operands) {
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Ball<Result> ball = function(operands[lane]...);
    values[lane] = ball.value;
    radii[lane] = ball.radius;
  }
}

/// From a Ball<T> for each operand to a Ball<Result>.
template <class T, class Result = T, class Function, class... Operands>
void map_balls(const Pass& pass, ElementType type, Lanes& result, Function function,
               Operands&... operands) {
  if (!pass.keeps_radii()) {
    const auto of_values = [&](auto... values) { return function(Ball<T>{values, 0}...).value; };
    map_values<T, Result>(pass, type, result, of_values, operands...);
    return;
  }
  const bool uniform = Pass::align(operands...);
  auto* values = result.overwrite<Result>(type, uniform);
  auto* radii = result.roughen<Result>();
  map_ball_arrays(pass.lanes(uniform), function, values, radii, Balls<T>(operands)...);
  if (uniform && *radii == 0) {
    static_cast<void>(result.overwrite<Result>(type, true));
  }
}

/// Calls `function(lane)` for each active lane, for what may fault or have doubts.
template <class Function>
void for_each_active(const Site& site, Function function) {
  for (std::size_t lane = 0; lane < site.pass.run().length; ++lane) {
    if (site.active.has(lane)) {
      function(lane);
    }
  }
}

}  // namespace portune::stencil::host
