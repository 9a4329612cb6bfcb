// The few configurations that a look-up need try at one shape.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/lookup/demands.hpp"
#include "analysis/lookup/views.hpp"

namespace portune::analysis::lookup {

struct Listed {
  Trial trial;
  bool is_borrowed = false;
};

/// A list holds nothing that was ever wrong. It has the shape's own ranking, and then those of the
/// other shapes, nearer ones first. It leaves out whatever demands all that an earlier one does, so
/// it ends with the first that demands nothing.
class Shortlister {
 public:
  /// Both must outlive it.
  Shortlister(const Evidence& evidence, Demands& demands);

  /// Nothing that fails on the class. Those of `family` follow its own.
  [[nodiscard]] std::vector<Listed> for_class(const View& view, const Preference& at,
                                              const View& family);
  /// What fails on a member comes last.
  [[nodiscard]] std::vector<Listed> for_family(const View& view, const Preference& at);

  [[nodiscard]] const Demand& demand_of(std::size_t configuration) {
    return m_distinct[demand_number(configuration)];
  }

 private:
  struct Draft {
    std::vector<Listed> list;
    /// The numbers of its demands.
    std::vector<std::size_t> demands;
    /// By a demand's number: whether it is among those, or includes one.
    std::vector<bool> is_covered;
    bool is_complete = false;
  };

  std::size_t demand_number(std::size_t configuration);
  void draw_on(Draft& draft, const View& view, std::size_t shape, const std::vector<bool>& barred,
               bool is_borrowed);
  void consider(Draft& draft, const Listed& candidate);

  const Evidence& m_evidence;
  Demands& m_demands;
  std::vector<bool> m_wrong;
  Numbering<Demand> m_distinct;
  /// By configuration, once it is needed.
  std::vector<std::optional<std::size_t>> m_demand_numbers;
};

}  // namespace portune::analysis::lookup
