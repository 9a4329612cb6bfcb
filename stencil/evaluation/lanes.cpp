#include "stencil/evaluation/lanes.hpp"

#include <algorithm>

namespace portune::stencil::host {

Mask::Mask(std::size_t count) : m_count(count) { std::fill_n(m_on.begin(), count, 1); }

std::size_t Mask::first() const {
  return static_cast<std::size_t>(std::ranges::find(m_on, 1) - m_on.begin());
}

void Mask::absorb(Mask& other) {
  if (other.empty()) {
    return;
  }
  for (std::size_t lane = 0; lane < most_lanes; ++lane) {
    m_on[lane] |= other.m_on[lane];
  }
  m_count += other.m_count;
  other.clear();
}

bool Lanes::is_never_negative(const Mask& mask) const {
  bool holds = true;
  with_type(m_type, [&]<class T>(T) {
    const std::size_t count = m_magnitude ? 0 : m_uniform ? 1 : m_width;
    for (std::size_t lane = 0; lane < count && holds; ++lane) {
      holds = (!m_uniform && !mask.has(lane)) || values<T>()[lane] >= radii<T>()[lane];
    }
  });
  return holds;
}

void Lanes::set(ElementType type, const Number& value) {
  with_type(type, [&]<class T>(T) { *this->overwrite<T>(type, true) = number_as<T>(value); });
}

void Lanes::copy_first_lane() {
  with_type(m_type, [&]<class T>(T) {
    std::fill_n(storage<T>(m_values), m_width, T{*values<T>()});
    if (m_rough) {
      std::fill_n(storage<T>(m_radii), m_width, T{*radii<T>()});
    }
  });
  m_spread = true;
}

void Lanes::assign(const Lanes& other) {
  if (this == &other) {
    return;
  }
  with_type(other.m_type, [&]<class T>(T) {
    const std::size_t count = other.m_uniform ? 1 : m_width;
    std::copy_n(other.values<T>(), count, overwrite<T>(other.m_type, other.m_uniform));
    if (other.m_rough) {
      std::copy_n(other.radii<T>(), count, roughen<T>());
    }
  });
  m_magnitude = other.m_magnitude;
}

void Lanes::diverge(const Lanes& other) {
  if (m_magnitude != other.m_magnitude) {
    const Lanes& unmarked = m_magnitude ? other : *this;
    m_magnitude = unmarked.m_uniform && unmarked.is_never_negative({});
  }
  spread();
  m_uniform = false;
  if (other.m_rough && !m_rough) {
    with_type(m_type, [&]<class T>(T zero) { std::fill_n(roughen<T>(), m_width, zero); });
  }
}

void Lanes::assign(Lanes& other, const Mask& mask) {
  other.spread();
  diverge(other);
  with_type(m_type, [&]<class T>(T) {
    const auto blend = [&mask, width = m_width](const T* from, T* to) {
      for (std::size_t lane = 0; lane < width; ++lane) {
        const T taken = from[lane];
        const T kept = to[lane];
        to[lane] = mask.has(lane) ? taken : kept;
      }
    };
    blend(other.values<T>(), storage<T>(m_values));
    if (m_rough) {
      blend(other.radii<T>(), storage<T>(m_radii));
    }
  });
}

void Lanes::assign_lane(std::size_t lane, const Lanes& other) {
  diverge(other);
  const std::size_t source = other.m_uniform ? 0 : lane;
  with_type(m_type, [&]<class T>(T) {
    storage<T>(m_values)[lane] = other.values<T>()[source];
    if (m_rough) {
      storage<T>(m_radii)[lane] = other.radii<T>()[source];
    }
  });
}

}  // namespace portune::stencil::host
