#include "core/sizes/sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/support/text.hpp"

namespace portune {
namespace {

std::int64_t parse_size(std::string_view text) {
  const std::optional<std::int64_t> value = parse_number<std::int64_t>(text);
  if (!value || *value < 0) {
    const bool is_list = text.find_first_of(",;") != std::string_view::npos ||
                         text.find("..") != std::string_view::npos;
    throw InputError(fmt::format("'{}' is not a whole number from 0 to 2^63{}", text,
                                 is_list ? "; only `tune` and shape models take many sizes" : ""));
  }
  return *value;
}

template <class Named>
auto find_named(Named& items, std::string_view name, std::string_view kind) {
  std::vector<std::string> names;
  for (auto& item : items) {
    if (item.name == name) {
      return &item;
    }
    names.push_back(item.name);
  }
  const std::string known = names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
  throw InputError(fmt::format("there is no {} '{}' (the problem has {}){}", kind, name, known,
                               suggestion(name, names)));
}

void assign_in_order(const std::vector<std::int64_t>& values, std::vector<Size>& sizes) {
  if (values.size() > sizes.size()) {
    throw InputError(fmt::format("{} values, but the problem has {} size{}", values.size(),
                                 sizes.size(), sizes.size() == 1 ? "" : "s"));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    sizes[i].value = values[i];
  }
}

void assign_numbers(std::string_view request, std::vector<Size>& sizes) {
  std::vector<std::int64_t> values;
  std::ranges::transform(split(request, 'x'), std::back_inserter(values), parse_size);
  assign_in_order(values, sizes);
  for (Size& size : sizes) {
    if (size.follows_first && values.size() == 1) {
      size.value = values.front();
    }
  }
}

void assign_by_name(std::string_view request, std::vector<Size>& sizes) {
  for (const std::string_view assignment : split(request, ',')) {
    const std::vector<std::string_view> sides = split(assignment, '=');
    if (sides.size() != 2) {
      throw InputError(fmt::format("'{}' is not of the form name=value", assignment));
    }
    find_named(sizes, sides[0], "size")->value = parse_size(sides[1]);
  }
}

void impose(const std::vector<Size>& fixed, std::vector<Size>& sizes) {
  for (const Size& size : fixed) {
    find_named(sizes, size.name, "size")->value = size.value;
  }
}

void apply_request(std::string_view request, const std::vector<SizePreset>& presets,
                   const std::vector<Size>& fixed, std::vector<Size>& sizes) {
  if (request.find('=') != std::string_view::npos) {
    assign_by_name(request, sizes);
  } else if (request.find_first_of("-0123456789") == 0) {
    assign_numbers(request, sizes);
  } else {
    assign_in_order(find_named(presets, request, "preset")->values, sizes);
    impose(fixed, sizes);
  }
  for (const Size& size : fixed) {
    if (find_named(sizes, size.name, "size")->value != size.value) {
      throw InputError(fmt::format("the input has {}={}", size.name, size.value));
    }
  }
}

}  // namespace

SizeRequests::SizeRequests(std::vector<std::string> requests) : m_requests(std::move(requests)) {}

void SizeRequests::fix(const Size& size) { m_fixed.push_back(size); }

std::vector<std::int64_t> SizeRequests::apply(const std::vector<Size>& defaults,
                                              const std::vector<SizePreset>& presets) {
  m_sizes = defaults;
  if (m_sizes.empty()) {
    return {};
  }
  impose(m_fixed, m_sizes);
  for (const std::string& request : m_requests) {
    try {
      apply_request(request, presets, m_fixed, m_sizes);
    } catch (const InputError& error) {
      throw InputError(fmt::format("--size {}: {}", request, error.what()));
    }
  }
  std::vector<std::int64_t> values;
  std::ranges::transform(m_sizes, std::back_inserter(values), &Size::value);
  return values;
}

const std::vector<Size>& SizeRequests::resolved() const {
  if (m_sizes.empty() && !m_requests.empty()) {
    throw InputError(fmt::format("--size {}: the problem has no named sizes", m_requests.front()));
  }
  return m_sizes;
}

std::string assignments_of(const std::map<std::string, std::int64_t>& sizes) {
  std::string text;
  for (const auto& [name, value] : sizes) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, value);
  }
  return text;
}

}  // namespace portune
