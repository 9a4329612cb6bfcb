// What a run says of one problem's configurations, on each class of device and at each size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/goal.hpp"
#include "analysis/lookup/subject.hpp"
#include "analysis/selection.hpp"

namespace portune::analysis::lookup {

/// A value for each of Subject::size_names.
using Shape = std::vector<std::int64_t>;

/// Numbers distinct things in the order of their arrival.
template <class T>
class Numbering {
 public:
  std::size_t add(const T& item) {
    const auto [entry, is_new] = m_numbers.try_emplace(item, m_items.size());
    if (is_new) {
      m_items.push_back(item);
    }
    return entry->second;
  }

  [[nodiscard]] const T& operator[](std::size_t number) const { return m_items[number]; }
  [[nodiscard]] std::size_t size() const { return m_items.size(); }

 private:
  std::vector<T> m_items;
  std::map<T, std::size_t> m_numbers;
};

struct Rated {
  std::size_t configuration = 0;
  /// The winner's value of the objective over its own: above 0, and at most 1.
  double efficiency = 1;
};

/// The results of one class at one shape.
struct Outcome {
  std::size_t shape = 0;
  /// All that could win, best first. The first did.
  std::vector<Rated> ranking;
  std::vector<std::size_t> failed;
  /// Whether a model picked the ranking far from all that it was trained on.
  bool is_guess = false;
};

struct TunedClass {
  DeviceClass device_class;
  std::string label;
  std::vector<Outcome> outcomes;
  /// False if `--device` leaves it out. Its failures count all the same.
  bool is_offered = true;
};

struct Evidence {
  Subject subject;
  Numbering<Shape> shapes;
  Numbering<Values> configurations;
  /// In the order in which they were first tuned.
  std::vector<TunedClass> classes;
  /// The configurations that gave a wrong result anywhere.
  std::set<std::size_t> wrong;
  /// Whether a model picked the rankings, so that nothing was run.
  bool is_predicted = false;

  [[nodiscard]] bool has_winner() const;
};

/// One for each problem that the selection allows, from all sizes at which its present code was
/// tuned. Imported problems that differ only in their sizes count as one. Throws InputError,
/// listing the choices, if a name matches none.
/// Without a goal, each size has that of its latest session.
[[nodiscard]] std::vector<Evidence> evidence_in(const Run& run, const Selection& selection = {},
                                                const std::optional<Goal>& goal = {});

/// As `--size` takes it: "n=512,steps=10".
[[nodiscard]] std::string shape_text(const Subject& subject, const Shape& shape);

}  // namespace portune::analysis::lookup
