#include "stencil/evaluation/step.hpp"

#include <algorithm>
#include <atomic>
#include <functional>

#include "stencil/evaluation/distance.hpp"
#include "stencil/evaluation/interpreter.hpp"
#include "stencil/evaluation/mapping.hpp"
#include "stencil/evaluation/parallel.hpp"

namespace portune::stencil::host {
namespace {

/// Radii are themselves rounded, and a device may divide by multiplying with a reciprocal.
constexpr float radius_safety = 2;

/// Narrower where local arrays are long, so that a thread's memory stays bounded.
std::size_t width_for(const Stencil& stencil, const Evaluation& evaluation) {
  constexpr std::int64_t most_local_values = 1 << 20;
  std::int64_t elements = 1;
  for (const Variable& variable : stencil.variables) {
    elements += variable.storage == Storage::local ? variable.length.value_or(1) : 0;
  }
  const std::int64_t affordable = std::max<std::int64_t>(most_local_values / elements, 1);
  const std::int64_t widest = std::min<std::int64_t>(affordable, most_lanes);
  return static_cast<std::size_t>(
      groups_for(evaluation.extent[0], groups_for(evaluation.extent[0], widest)));
}

void for_each_run(const Stencil& stencil, const Evaluation& evaluation,
                  const std::function<void(Interpreter&, const Run&)>& visit) {
  // Enough to pay for setting up an interpreter.
  constexpr std::size_t runs_per_stretch = 128;
  const std::size_t width = width_for(stencil, evaluation);
  const Point& extent = evaluation.extent;
  const auto stride = static_cast<std::int64_t>(width);
  const std::int64_t per_row = groups_for(extent[0], stride);
  const auto runs = static_cast<std::size_t>(per_row * extent[1] * extent[2]);
  in_parallel(runs, runs_per_stretch, [&](std::size_t begin, std::size_t end) {
    Interpreter interpreter(stencil, evaluation, width);
    for (std::size_t run = begin; run < end; ++run) {
      const std::int64_t row = static_cast<std::int64_t>(run) / per_row;
      const std::int64_t x = static_cast<std::int64_t>(run) % per_row * stride;
      visit(interpreter, {{x, row % extent[1], row / extent[1]},
                          static_cast<std::size_t>(std::min(stride, extent[0] - x))});
    }
  });
}

/// What a run has made of one written image.
struct NewPixels {
  VariableId image = 0;
  Lanes values;
};

std::vector<NewPixels> new_pixels(const Stencil& stencil, Variables& variables) {
  std::vector<NewPixels> all;
  for (const StencilArgument& argument : stencil.arguments) {
    if (argument.written) {
      all.push_back({argument.variable, variables.scalar(argument.variable)});
      all.back().values.spread();
    }
  }
  return all;
}

void write_pixels(const std::vector<NewPixels>& all, const Variables& variables, const Run& run) {
  for (const NewPixels& pixels : all) {
    const HostImage image = variables.image(pixels.image);
    with_type(image.type, [&]<class T>(T) {
      std::copy_n(pixels.values.values<T>(), run.length,
                  &image.pixels<T>()[image.index_of(run.start)]);
    });
  }
}

/// Widens the margins around `expected` until they admit what a pass has `found`.
template <class T>
void admit(const Pass& pass, const Lanes& found, const Lanes& expected, std::span<float> margins) {
  const T* values = found.values<T>();
  const T* radii = found.radii<T>();
  for (std::size_t lane = 0; lane < margins.size(); ++lane) {
    const float apart =
        &found == &expected ? 0 : distance_between(values[lane], expected.values<T>()[lane]);
    const float needed = apart + radius_safety * static_cast<float>(radii[lane]);
    const bool known = needed < any_margin && !pass.gave_up(lane);
    margins[lane] = known ? std::max(margins[lane], needed) : any_margin;
  }
}

/// Returns whether all its margins are zero.
bool run_with_margins(const Stencil& stencil, Interpreter& interpreter, const Run& run,
                      std::vector<Margins>& margins) {
  Variables& variables = interpreter.variables();
  const auto margins_of = [&](const NewPixels& pixels) {
    return std::span(margins[argument_index(pixels.image)])
        .subspan(variables.image(pixels.image).index_of(run.start), run.length);
  };
  Pass first = Pass::reference(stencil, run);
  interpreter.execute(first);
  const std::vector<NewPixels> expected = new_pixels(stencil, variables);
  const auto admit_all = [&](const Pass& pass, const std::vector<NewPixels>& found) {
    for (std::size_t i = 0; i < found.size(); ++i) {
      with_type(found[i].values.type(), [&]<class T>(T) {
        admit<T>(pass, found[i].values, expected[i].values, margins_of(found[i]));
      });
    }
  };
  for (const NewPixels& pixels : expected) {
    std::ranges::fill(margins_of(pixels), 0.0F);
  }
  admit_all(first, expected);

  unsigned doubts = first.deepest();
  for (unsigned outcomes = 0; doubts > 0 && outcomes < 1U << doubts; ++outcomes) {
    Pass other = Pass::alternative(run, outcomes);
    interpreter.execute(other);
    admit_all(other, new_pixels(stencil, variables));
    doubts = std::max(doubts, other.deepest());
  }
  write_pixels(expected, variables, run);
  return std::ranges::all_of(expected, [&](const NewPixels& pixels) {
    return std::ranges::all_of(margins_of(pixels), [](float margin) { return margin == 0; });
  });
}

}  // namespace

bool step_with_margins(const Stencil& stencil, const Evaluation& evaluation,
                       std::vector<Margins>& margins) {
  std::atomic<bool> exact = true;
  for_each_run(stencil, evaluation, [&](Interpreter& interpreter, const Run& run) {
    if (!run_with_margins(stencil, interpreter, run, margins) && exact) {
      exact = false;
    }
  });
  return exact;
}

void step_plainly(const Stencil& stencil, const Evaluation& evaluation) {
  for_each_run(stencil, evaluation, [&](Interpreter& interpreter, const Run& run) {
    Pass pass = Pass::plain(run);
    interpreter.execute(pass);
    write_pixels(new_pixels(stencil, interpreter.variables()), interpreter.variables(), run);
  });
}

}  // namespace portune::stencil::host
