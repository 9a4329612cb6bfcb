// What a stencil's variables hold during a pass.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "stencil/evaluation/evaluation.hpp"
#include "stencil/evaluation/images.hpp"

namespace portune::stencil::host {

/// A written image is only touched at the pixel's own place, so it is kept as a scalar until the
/// pass is over. A pass can then be repeated.
class Variables {
 public:
  Variables(const Stencil& stencil, const Evaluation& evaluation, std::size_t width);

  /// Sets the coordinates, and the pixels of the written images.
  void begin(const Pass& pass);

  /// Starts a local's or a parameter's life, with zeros.
  void declare(VariableId id, const Mask& active);
  /// Makes a parameter refer to the array that `target` is, or refers to.
  void refer(VariableId parameter, VariableId target);

  [[nodiscard]] Lanes& scalar(VariableId id) { return m_cells[id].elements.front(); }
  void store(VariableId id, std::size_t element, Lanes& value, const Mask& active);

  void load_element(const Site& site, VariableId id, Lanes& index, Lanes& result);
  void store_element(const Site& site, VariableId id, Lanes& index, Lanes& value);

  [[nodiscard]] HostImage image(VariableId id) const;

 private:
  struct Cell {
    /// Of what is not `table`.
    std::vector<Lanes> elements;
    /// The elements of an argument array or of a constant.
    std::span<const std::byte> table;
    std::vector<std::byte> constants;
    std::size_t length = 1;
    /// Itself, unless it is a reference.
    VariableId target = 0;
    /// How many lanes were active at the declaration. No others will ever read it.
    std::size_t owners = 0;
  };

  [[nodiscard]] Cell cell_for(VariableId id) const;
  /// The index in that lane, or 0 after a fault.
  [[nodiscard]] std::size_t checked(const Site& site, VariableId id, const Lanes& index,
                                    std::size_t lane) const;

  const Stencil& m_stencil;
  const Evaluation& m_evaluation;
  std::size_t m_width;
  std::vector<Cell> m_cells;
};

}  // namespace portune::stencil::host
