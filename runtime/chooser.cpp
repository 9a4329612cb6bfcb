#include "runtime/chooser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/lookup/table.hpp"
#include "core/error.hpp"
#include "runtime/model_chooser.hpp"
#include "runtime/problem_choice.hpp"
#include "store/model_file.hpp"

namespace portune::runtime {
namespace {

namespace lookup = analysis::lookup;

class TableChooser final : public Chooser {
 public:
  explicit TableChooser(lookup::Table table) : m_table(std::move(table)), m_rule(m_table.rule()) {
    for (const Values& values : m_table.configurations) {
      m_configurations.emplace_back(m_table.subject.space.parameters, values);
    }
  }

  [[nodiscard]] const lookup::Subject& subject() const override { return m_table.subject; }

 private:
  [[nodiscard]] const portune_configuration* find(const DeviceQuery& device,
                                                  std::span<const std::int64_t> sizes,
                                                  portune_answer& answer) const override {
    const int found = portune_rule_choose(&m_rule, device.name, device.backend,
                                          device.compute_units, sizes.data(), &answer);
    return found < 0 ? nullptr : &m_configurations[static_cast<std::size_t>(found)];
  }

  lookup::Table m_table;
  portune_rule_table m_rule;
  std::vector<portune_configuration> m_configurations;
};

lookup::Evidence evidence_for(const std::filesystem::path& path, std::string_view problem) {
  std::vector<lookup::Evidence> all = lookup::evidence_in(read_results(path, problem));
  std::set<std::string> names;
  for (const lookup::Evidence& evidence : all) {
    if (evidence.has_winner()) {
      names.insert(evidence.subject.name);
    }
  }
  const auto name_of = [](const lookup::Evidence& evidence) { return evidence.subject.name; };
  return std::move(*std::ranges::find(all, chosen_problem(names, problem, path), name_of));
}

}  // namespace

const portune_configuration* Chooser::choose(const DeviceQuery& device,
                                             std::span<const std::int64_t> sizes,
                                             portune_answer& answer) const {
  const std::vector<std::string>& names = subject().size_names;
  if (sizes.size() != names.size()) {
    throw InputError(fmt::format("{} takes the sizes ({}), but was given {}", subject().name,
                                 fmt::join(names, ", "), sizes.size()));
  }
  return find(device, sizes, answer);
}

std::unique_ptr<Chooser> open_chooser(const std::filesystem::path& path, std::string_view problem) {
  if (store::is_model_file(path)) {
    analysis::shapes::Model model(store::read_models(path));
    std::ignore = chosen_problem({model.problem()}, problem, path);
    return chooser_by(std::move(model));
  }
  return std::make_unique<TableChooser>(lookup::table_of(evidence_for(path, problem)));
}

}  // namespace portune::runtime
