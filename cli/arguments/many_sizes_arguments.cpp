#include "cli/arguments/many_sizes_arguments.hpp"

#include "core/error.hpp"
#include "core/sizes/variants.hpp"
#include "orchestrator/tuning/pins.hpp"

namespace portune::cli {

void ManySizesArguments::declare(Arguments& arguments) {
  arguments.heading("Many sizes");
  arguments.number("--draw", {1, most_listed_sizes}, m_draws, "How many sizes to draw from ranges")
      .here("default: 100");
  arguments.option("--where", "CONDITION", m_filter,
                   "Only the sizes that meet this, such as 'm * n <= 2**24'");
  arguments
      .number("--explore", {}, m_explored,
              "Search the whole space at the first N sizes, and at the rest only what needs no new "
              "build")
      .here("default: all that are listed, and 12 that are drawn");
}

std::optional<orchestrator::ManySizes> ManySizesArguments::sizes_of(
    const worker::ProblemRequest& request, const orchestrator::TuneOptions& options) const {
  const std::vector<Parameter> defining = orchestrator::pinned_defining(request, options.pins);
  if (!is_size_list(request.sizes) && variants_at({request.sizes}, defining).size() == 1) {
    if (m_draws || m_filter || m_explored) {
      throw InputError(
          "--draw, --where and --explore need many sizes, as in --size 256,512 or --size 16..4096");
    }
    return std::nullopt;
  }
  const std::vector<ListedSize> listed =
      list_sizes(request.sizes, {m_draws, options.seed, m_filter});
  worker::PossibleVariants possible = worker::possible_variants(request, listed, defining);
  return orchestrator::ManySizes{worker::describe_at(request, possible.sizes), m_explored,
                                 std::move(possible.notes)};
}

}  // namespace portune::cli
