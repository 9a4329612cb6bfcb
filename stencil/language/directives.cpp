#include "stencil/language/directives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/error.hpp"
#include "stencil/language/limits.hpp"
#include "stencil/language/parser.hpp"
#include "stencil/language/warnings.hpp"

namespace portune::stencil {
namespace {

std::size_t named_argument(const Token& name, const syntax::Function& entry, const Source& source) {
  std::vector<std::string> known;
  for (const syntax::Declarator& parameter : entry.parameters) {
    if (parameter.name == name.text) {
      return known.size();
    }
    known.push_back(parameter.name);
  }
  source.refuse(name.place, fmt::format("{} is not an argument of '{}'{}", described(name),
                                        entry.head.name, suggestion(name.text, known)));
}

/// What follows the colon in `name:value`.
std::span<const Token> item_value(const Tokens& item, std::string_view example,
                                  const Source& source) {
  if (item.size() < 3 || !item[1].is(":")) {
    source.refuse(item[0].place, fmt::format("expected a name and a value, as in {}", example));
  }
  return std::span(item).subspan(2);
}

class DirectiveReader {
 public:
  DirectiveReader(Checker& checker, Stencil& stencil) : m_checker(checker), m_stencil(stencil) {}

  void read(const Directive& directive) {
    static const std::vector<std::string> known{"grid",         "grid_size",        "boundary_cond",
                                                "pixel",        "local_mem",        "image_mem",
                                                "constant_mem", "constant_mem_cand"};
    const Token& name = directive.name;
    if (std::ranges::count(known, name.text) == 0) {
      refuse(name,
             fmt::format("unknown directive '{}'{}", name.text, suggestion(name.text, known)));
    }
    if (name.is("grid_size")) {
      grid_size(directive);
      return;
    }
    for (const Tokens& item : directive.items) {
      if (name.is("boundary_cond")) {
        boundary(item);
      } else if (name.is("pixel")) {
        break;
      } else if (item.size() > 1) {
        refuse(item[1], "expected ',' or ')', found " + described(item[1]));
      } else if (name.is("grid")) {
        image(item[0]).in_grid = true;
      } else {
        memory(name, item[0]);
      }
    }
  }

  void finish() {
    const bool has_grid = std::ranges::any_of(m_stencil.arguments, &StencilArgument::in_grid);
    if (!has_grid && !m_stencil.grid_size) {
      const auto written = std::ranges::find_if(m_stencil.arguments, &StencilArgument::written);
      m_stencil.source.refuse(m_stencil.entry().place,
                              fmt::format("the stencil has no grid: add '#pragma imcl grid({})', "
                                          "or a grid_size",
                                          m_stencil.variable(*written).name));
    }
    if (has_grid && m_stencil.grid_size) {
      warn(m_size_place, "as in ImageCL, grid_size is ignored where there is a grid");
      m_stencil.grid_size.reset();
    }
  }

 private:
  [[noreturn]] void refuse(const Token& token, std::string_view cause) const {
    m_stencil.source.refuse(token.place, cause);
  }

  void warn(Place place, std::string_view cause) {
    add_warning(m_stencil.warnings, m_stencil.source, place, cause);
  }

  StencilArgument& argument(const Token& name) {
    return m_stencil.arguments[named_argument(name, m_checker.entry(), m_stencil.source)];
  }

  StencilArgument& image(const Token& name) {
    StencilArgument& found = argument(name);
    if (m_stencil.variable(found).shape != Shape::image) {
      refuse(name, fmt::format("'{}' is not an image", name.text));
    }
    return found;
  }

  void grid_size(const Directive& directive) {
    if (directive.items.size() < 2 || directive.items.size() > axis_count) {
      refuse(directive.name, "grid_size takes two or three sizes");
    }
    std::array<std::int64_t, axis_count> size{1, 1, 1};
    for (std::size_t axis = 0; axis < directive.items.size(); ++axis) {
      const Tokens& item = directive.items[axis];
      size.at(axis) =
          m_checker.constant_integer(parse_expression(m_stencil.source, item), "a size");
      if (size.at(axis) < 1 || size.at(axis) > limits::extent) {
        refuse(item[0], fmt::format("a size must be from 1 to {}", limits::extent));
      }
    }
    if (m_stencil.grid_size.value_or(size) != size) {
      refuse(directive.name, fmt::format("line {} gives another grid_size", m_size_place.line));
    }
    if (size[2] != 1 || directive.items.size() == 2) {
      m_checker.require_dimensions(static_cast<int>(directive.items.size()), directive.name.place);
    }
    m_stencil.grid_size = size;
    m_size_place = directive.name.place;
  }

  void boundary(const Tokens& item) {
    const auto value = item_value(item, "boundary_cond(in:clamped)", m_stencil.source);
    StencilArgument& bounded = image(item[0]);
    if (value.size() > 1 || (!value[0].is("clamped") && !value[0].is("constant"))) {
      refuse(value.back(),
             "a boundary is 'clamped' or 'constant' (zero), not " + described(value.back()));
    }
    const Boundary rule = value[0].is("clamped") ? Boundary::clamped : Boundary::constant;
    if (!m_bounded.insert(bounded.variable).second && bounded.boundary != rule) {
      refuse(item[0], fmt::format("'{}' already has another boundary", item[0].text));
    }
    bounded.boundary = rule;
  }

  void memory(const Token& directive, const Token& name) {
    const bool for_images = directive.is("local_mem") || directive.is("image_mem");
    const auto& parameters = m_checker.entry().parameters;
    if (!for_images && m_checker.is_global(name.text) &&
        std::ranges::count(parameters, name.text, &syntax::Declarator::name) == 0) {
      return;  // A table is constant anyway.
    }
    StencilArgument& placed = argument(name);
    const Shape shape = m_stencil.variable(placed).shape;
    if (shape == Shape::scalar || placed.written) {
      refuse(name, fmt::format("{} is for images and arrays that are only read, but '{}' is {}",
                               directive.text, name.text, placed.written ? "written" : "a scalar"));
    }
    if (for_images && shape != Shape::image) {
      warn(name.place,
           fmt::format("{} is ignored for '{}', which is no image", directive.text, name.text));
      return;
    }
    placed.memory.local |= directive.is("local_mem");
    placed.memory.image |= directive.is("image_mem");
    placed.memory.constant |= directive.is("constant_mem");
    placed.memory.constant_candidate |= directive.is("constant_mem_cand");
    if (placed.memory.image && placed.memory.constant) {
      refuse(name, fmt::format("'{}' cannot be in both image and constant memory", name.text));
    }
  }

  Checker& m_checker;
  Stencil& m_stencil;
  std::set<VariableId> m_bounded;
  Place m_size_place;
};

}  // namespace

std::map<std::string, ElementType> pixel_types(std::span<const Directive> directives,
                                               const syntax::Unit& unit,
                                               const syntax::Function& entry,
                                               const Source& source) {
  std::map<std::string, ElementType> types;
  for (const Directive& directive : directives) {
    if (!directive.name.is("pixel")) {
      continue;
    }
    for (const Tokens& item : directive.items) {
      const auto value = item_value(item, "pixel(in:uchar)", source);
      const syntax::Type& declared = entry.parameters[named_argument(item[0], entry, source)].type;
      const syntax::Type type = parse_type(source, value, unit);
      if (!type.is_scalar() || !type.has_element()) {
        source.refuse(value[0].place, "the pixels of an image must be numbers");
      }
      const bool open = declared.base == syntax::Type::Base::pixel;
      const ElementType first =
          types.emplace(item[0].text, open ? type.element : declared.element).first->second;
      if (first != type.element) {
        source.refuse(item[0].place,
                      fmt::format("'{}' already has the type {}", item[0].text, spelling(first)));
      }
    }
  }
  return types;
}

void apply_directives(std::span<const Directive> directives, Checker& checker, Stencil& stencil) {
  DirectiveReader reader(checker, stencil);
  for (const Directive& directive : directives) {
    reader.read(directive);
  }
  reader.finish();
}

}  // namespace portune::stencil
