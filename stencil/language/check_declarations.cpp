#include <fmt/core.h>

#include <algorithm>

#include "stencil/language/checker.hpp"
#include "stencil/language/limits.hpp"

namespace portune::stencil {
namespace {

bool is_list(const syntax::Expression& node) { return node.kind == syntax::Expression::Kind::list; }

}  // namespace

void Checker::declare(const syntax::Declarator& declarator, Block& block) {
  const syntax::Type& type = declarator.type;
  if (type.base != syntax::Type::Base::deduced || !type.is_scalar() || !declarator.initialiser) {
    require_object_type(declarator);
  }
  const bool refers = type.image || type.pointer || is_scalar_reference(type);
  if (refers && (!declarator.initialiser || m_frame.function == nullptr)) {
    refuse(declarator.place,
           type.image ? "an image must be an argument of the stencil"
                      : "a pointer must be local, and be given its array where it is declared");
  }
  if (!refers) {
    warn_of_narrow_pixel(type, declarator.place);
  }
  if (type.image) {
    name_symbol(declarator, image(*declarator.initialiser, type));
  } else if (refers) {
    declare_pointer(declarator, block);
  } else if (type.is_scalar()) {
    declare_scalar(declarator, block);
  } else {
    declare_array(declarator, block);
  }
}

void Checker::require_object_type(const syntax::Declarator& declarator) const {
  if (!declarator.type.has_element()) {
    refuse(declarator.place,
           fmt::format("'{}' needs a type such as int or float", declarator.name));
  }
}

void Checker::declare_scalar(const syntax::Declarator& declarator, Block& block) {
  std::vector<Expression> values;
  const syntax::Expression* start = declarator.initialiser ? &*declarator.initialiser : nullptr;
  if (start != nullptr && is_list(*start) && start->operands.size() <= 1) {
    start = start->operands.empty() ? nullptr : start->operands.data();
  }
  if (start != nullptr) {
    values.push_back(value_as(*start, declarator.type));
  }
  const ElementType type = values.empty() ? declarator.type.element : values[0].type;
  define(declarator, {.type = type}, {}, std::move(values), block);
}

void Checker::declare_array(const syntax::Declarator& declarator, Block& block) {
  Extents extents = extents_of(declarator.type, declarator.place, false);
  std::vector<Expression> values;
  if (declarator.initialiser) {
    if (!is_list(*declarator.initialiser)) {
      refuse(declarator.initialiser->place, "an array's values go in braces");
    }
    flatten(*declarator.initialiser, extents, declarator.type, values);
  }
  if (extents[0] == 0) {
    const std::int64_t row =
        length_of(std::span(extents).subspan(1), limits::extent, declarator.place);
    extents[0] = (std::ssize(values) + row - 1) / row;
  }
  if (extents[0] == 0) {
    refuse(declarator.place, fmt::format("'{}' needs a size, or values", declarator.name));
  }
  const std::int64_t length = length_of(extents, limits::array_elements, declarator.place);
  define(declarator, {.shape = Shape::array, .type = declarator.type.element, .length = length},
         std::move(extents), std::move(values), block);
}

void Checker::define(const syntax::Declarator& declarator, Variable variable, Extents extents,
                     std::vector<Expression> values, Block& block) {
  const bool global = m_frame.function == nullptr;
  const bool changes =
      !global && !declarator.type.is_const && m_frame.uses->changed.contains(declarator.name);
  const auto varying = std::ranges::find_if_not(values, is_literal);
  if (global && varying != values.end()) {
    refuse(varying->place, "outside a function, a value must be a constant");
  }
  if (declarator.is_static && changes) {
    refuse(
        declarator.place,
        fmt::format("all pixels share the static '{}', so writing it would race", declarator.name));
  }
  variable.name = declarator.name;
  variable.place = declarator.place;
  if (!global && extents.empty() && m_frame.uses->addressed.contains(declarator.name)) {
    variable.shape = Shape::array;
    variable.length = 1;
  }
  const bool constant = !changes && varying == values.end();
  if (constant) {
    variable.storage = Storage::constant;
    variable.values.resize(static_cast<std::size_t>(variable.length.value_or(1)),
                           *converted({std::int64_t{0}}, variable.type));
    std::ranges::transform(values, variable.values.begin(), &Expression::value);
  }
  const VariableId id = add_variable(std::move(variable));
  if (global) {
    m_shared.insert(id);
  } else if (!constant) {
    block.statements.push_back({declarator.place, Declare{id, std::move(values)}});
  }
  name_symbol(declarator, {.variable = id,
                           .extents = std::move(extents),
                           .boolean = declarator.type.base == syntax::Type::Base::boolean});
}

void Checker::declare_pointer(const syntax::Declarator& declarator, Block& block) {
  Pointer start = pointer_as(*declarator.initialiser, declarator.type);
  Symbol symbol = viewed(start.array, declarator);
  symbol.offset = add_variable({.name = declarator.name + "_at", .place = declarator.place});
  block.statements.push_back(
      {declarator.place, Declare{*symbol.offset, operand_list(std::move(start.offset))}});
  name_symbol(declarator, std::move(symbol));
}

Checker::Extents Checker::extents_of(const syntax::Type& type, Place place, bool lenient) {
  Extents extents;
  for (const auto& extent : type.extents) {
    if (extents.empty() && (!extent || (lenient && !is_literal(value(*extent))))) {
      extents.push_back(0);
      continue;
    }
    if (!extent) {
      refuse(place, "only the first size of an array may be left out");
    }
    extents.push_back(constant_integer(*extent, "the size of an array"));
    if (extents.back() <= 0) {
      refuse(extent->place, fmt::format("an array cannot have {} elements", extents.back()));
    }
  }
  std::ignore = length_of(extents, limits::extent, place);
  return extents;
}

std::int64_t Checker::length_of(std::span<const std::int64_t> extents, std::int64_t limit,
                                Place place) const {
  std::int64_t length = 1;
  for (const std::int64_t extent : extents) {
    if (extent > limit / length) {
      refuse(place, fmt::format("this array has more than {} elements", limit));
    }
    length *= std::max<std::int64_t>(extent, 1);
  }
  return length;
}

void Checker::flatten(const syntax::Expression& list, std::span<const std::int64_t> extents,
                      const syntax::Type& type, std::vector<Expression>& values) {
  const auto length = [&](std::span<const std::int64_t> part) {
    return static_cast<std::size_t>(length_of(part, limits::array_elements, list.place));
  };
  const std::size_t begin = values.size();
  for (const syntax::Expression& item : list.operands) {
    const std::size_t filled = values.size() - begin;
    if ((extents.empty() || extents[0] != 0) && filled >= length(extents)) {
      refuse(item.place, "there are more values than elements");
    }
    if (!is_list(item) || extents.empty()) {
      values.push_back(value_as(item, type));
      continue;
    }
    // Braces may have been left out so far: these are for the largest part that begins here.
    std::span<const std::int64_t> part = extents.subspan(1);
    while (filled % length(part) != 0) {
      part = part.subspan(1);
    }
    flatten(item, part, type, values);
    while (values.size() < begin + filled + length(part)) {
      values.push_back(m_build.convert(m_build.integer(0, item.place), type.element));
    }
  }
}

void Checker::warn_of_narrow_pixel(const syntax::Type& type, Place place) {
  if (type.base == syntax::Type::Base::pixel && m_wide_pixel) {
    const Variable& wide = m_stencil.variables[*m_wide_pixel];
    warn(place, fmt::format("'Pixel' is a float here, which cannot hold every {0} of '{1}'; write "
                            "'typedef {0} Pixel;' to change it everywhere",
                            spelling(wide.type), wide.name));
    m_wide_pixel.reset();
  }
}

Expression Checker::value_as(const syntax::Expression& node, const syntax::Type& type) {
  warn_of_narrow_pixel(type, node.place);
  Expression result = value(node);
  if (type.base == syntax::Type::Base::deduced) {
    return result;
  }
  return type.base == syntax::Type::Base::boolean
             ? m_build.truth(std::move(result))
             : m_build.convert(std::move(result), type.element);
}

}  // namespace portune::stencil
