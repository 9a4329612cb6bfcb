// How well an exported header serves sizes that it was not made from.
//
//   lookup_sizes RUN_OR_MODEL.h5 TEST.h5
//
// TEST.h5 is an exhaustive run of the same problem at other sizes. A figure is the time of its
// winner over that of the header's answer, or 0 if that has no valid result there.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/history.hpp"
#include "analysis/lookup/model_evidence.hpp"
#include "analysis/lookup/table.hpp"
#include "analysis/standings.hpp"
#include "benchmarks/program.hpp"
#include "store/data.hpp"
#include "store/model_file.hpp"

namespace portune::benchmarks {
namespace {

namespace lookup = analysis::lookup;

lookup::Table header_table(const std::string& path) {
  return lookup::table_of(
      store::is_model_file(path)
          ? lookup::evidence_in(analysis::shapes::Model(store::read_models(path)))
          : lookup::evidence_in(store::read_data(path)).at(0));
}

double share_of_winner(const lookup::Table& table, const Run& test,
                       const analysis::Standing& standing) {
  lookup::Shape shape;
  for (const std::string& name : table.subject.size_names) {
    shape.push_back(test.problems()[standing.problem].sizes.at(name));
  }
  const portune_rule_table rule = table.rule();
  const std::string& device = test.classes()[standing.device_class].model;
  const int found = portune_rule_choose(&rule, device.c_str(), nullptr, 0, shape.data(), nullptr);
  for (const Row row : analysis::current_rows(test, standing.problem, standing.device_class)) {
    if (found >= 0 && test.status(row) == Status::ok &&
        test.configuration(row) == table.configurations[static_cast<std::size_t>(found)]) {
      return std::min(standing.winner.value().time_ms / test.time_ms(row), 1.0);
    }
  }
  return 0;
}

void judge_sizes(const std::vector<std::string>& arguments) {
  if (arguments.size() != 2) {
    throw InputError("usage: lookup_sizes RUN_OR_MODEL.h5 TEST.h5");
  }
  const lookup::Table table = header_table(arguments[0]);
  const Run test = store::read_data(arguments[1]);
  double logarithms = 0;
  double worst = 1;
  double count = 0;
  for (const analysis::Standing& standing : analysis::standings(test)) {
    if (standing.winner) {
      const double share = share_of_winner(table, test, standing);
      logarithms += std::log(share);
      worst = std::min(worst, share);
      ++count;
    }
  }
  fmt::print("{} shapes: geometric mean {:.3f}, worst {:.3f}\n", count,
             std::exp(logarithms / count), worst);
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::judge_sizes);
}
