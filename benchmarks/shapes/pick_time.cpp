// shape_pick_time MODEL.h5: how long a model from `train --shapes` takes over one pick.

#include <fmt/core.h>

#include <algorithm>

#include "analysis/shapes/model.hpp"
#include "benchmarks/program.hpp"
#include "core/support/dice.hpp"
#include "core/support/time.hpp"
#include "store/model_file.hpp"

namespace portune::benchmarks {
namespace {

namespace shapes = analysis::shapes;

void time_picks(const shapes::Model& model, const shapes::Target& target) {
  constexpr std::size_t picks = 10'000;
  const shapes::Picker picker = model.picker(target);
  Dice dice(0);
  std::vector<double> times_us;
  std::size_t answered = 0;
  while (times_us.size() < picks) {
    // Each size from another trained shape, so that no query is one of them.
    shapes::Shape shape;
    for (std::size_t size = 0; size < model.size_names().size(); ++size) {
      shape.push_back(model.shapes()[dice.below(model.shapes().size())][size]);
    }
    const Stopwatch watch;
    answered += picker.pick(shape) ? 1U : 0U;
    times_us.push_back(Milliseconds(watch.elapsed()).count() * 1e3);
  }
  std::ranges::sort(times_us);
  fmt::print("{} on {}: {} of {} answered, median {:.1f} us, 99th percentile {:.1f} us\n",
             model.problem(), target.device_class.model, answered, picks, times_us[picks / 2],
             times_us[picks - picks / 100]);
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  using namespace portune;
  return benchmarks::run_main(argc, argv, [](const std::vector<std::string>& arguments) {
    if (arguments.size() != 1) {
      throw InputError("usage: shape_pick_time MODEL.h5");
    }
    const analysis::shapes::Model model(store::read_models(arguments.front()));
    for (const analysis::shapes::Target& target : model.targets()) {
      benchmarks::time_picks(model, target);
    }
  });
}
