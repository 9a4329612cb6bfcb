#include "stencil/workload/rotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/support/text.hpp"

namespace portune::stencil {
namespace {

std::vector<std::size_t> image_positions(const Stencil& stencil) {
  std::vector<std::size_t> images;
  for (std::size_t i = 0; i < stencil.arguments.size(); ++i) {
    if (stencil.variable(stencil.arguments[i]).shape == Shape::image) {
      images.push_back(i);
    }
  }
  return images;
}

std::size_t image_named(std::string_view name, const Stencil& stencil) {
  std::vector<std::string> names;
  for (const std::size_t image : image_positions(stencil)) {
    if (names.emplace_back(stencil.variable(stencil.arguments[image]).name) == name) {
      return image;
    }
  }
  throw InputError(fmt::format("there is no image '{}' (the stencil has {}){}", name,
                               fmt::join(names, ", "), suggestion(name, names)));
}

}  // namespace

std::vector<Rotation> default_rotations(const Stencil& stencil) {
  const std::vector<StencilArgument>& arguments = stencil.arguments;
  const std::vector<std::size_t> images = image_positions(stencil);
  std::vector<std::size_t> unpaired = images;
  std::ranges::stable_partition(unpaired, [&](std::size_t i) { return arguments[i].in_grid; });
  std::vector<Rotation> rotations;
  for (const std::size_t output : images) {
    const auto input = std::ranges::find_if(unpaired, [&](std::size_t i) {
      return arguments[i].read && !arguments[i].written &&
             stencil.variable(arguments[i]).type == stencil.variable(arguments[output]).type;
    });
    if (arguments[output].written && !arguments[output].read && input != unpaired.end()) {
      rotations.push_back({*input, output});
      unpaired.erase(input);
    }
  }
  return rotations;
}

std::vector<Rotation> parse_rotations(std::string_view text, const Stencil& stencil) {
  if (text == "none") {
    return {};
  }
  std::vector<Rotation> rotations;
  std::set<std::size_t> seen;
  for (const std::string_view names : split(text, ',')) {
    if (names.find(':') == std::string_view::npos) {
      throw InputError(fmt::format("'{}' is not of the form in:out", text));
    }
    Rotation& rotation = rotations.emplace_back();
    for (const std::string_view name : split(names, ':')) {
      if (!seen.insert(rotation.emplace_back(image_named(name, stencil))).second) {
        throw InputError(fmt::format("'{}' is named twice", name));
      }
      const Variable& first = stencil.variable(stencil.arguments[rotation.front()]);
      const Variable& image = stencil.variable(stencil.arguments[rotation.back()]);
      if (image.type != first.type) {
        throw InputError(fmt::format("'{}' holds {} and '{}' holds {}", first.name,
                                     spelling(first.type), name, spelling(image.type)));
      }
    }
  }
  return rotations;
}

std::string rotations_text(const std::vector<Rotation>& rotations, const Stencil& stencil) {
  std::string text;
  for (const Rotation& rotation : rotations) {
    for (const std::size_t image : rotation) {
      text += image == rotation.front() ? ',' : ':';
      text += stencil.variable(stencil.arguments[image]).name;
    }
  }
  return text.empty() ? "none" : text.substr(1);
}

std::vector<std::pair<std::size_t, std::size_t>> swaps_of(const std::vector<Rotation>& rotations) {
  std::vector<std::pair<std::size_t, std::size_t>> swaps;
  for (const Rotation& rotation : rotations) {
    for (std::size_t i = 1; i < rotation.size(); ++i) {
      swaps.emplace_back(rotation[i - 1], rotation[i]);
    }
  }
  return swaps;
}

}  // namespace portune::stencil
