#include "worker/host/turns.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <utility>

#include "core/error.hpp"

namespace portune::worker {
namespace {

constexpr unsigned zone_size = 1U << 20U;

template <class Zone>
struct flock region(Zone zone, unsigned first, unsigned count, short type) {
  return {.l_type = type,
          .l_whence = SEEK_SET,
          .l_start = static_cast<off_t>(zone) * zone_size + first,
          .l_len = count};
}

}  // namespace

Turns::Turns(std::filesystem::path file) : m_path(std::move(file)), m_observer(open_file()) {}

std::optional<Claim> Turns::reserve(const devices::Cores& cores) const {
  return claim(Zone::reserved_cores, cores, F_WRLCK);
}

std::optional<Claim> Turns::seize(const devices::Cores& cores) const {
  return claim(Zone::used_cores, cores, F_WRLCK);
}

std::optional<Claim> Turns::seize_card(std::uint32_t card) const {
  return claim(Zone::cards, {&card, 1}, F_WRLCK);
}

devices::Cores Turns::unreserved(const devices::Cores& cores) const {
  if (!is_claimed(Zone::reserved_cores, 0, zone_size)) {
    return cores;
  }
  devices::Cores free;
  std::ranges::copy_if(cores, std::back_inserter(free), [this](unsigned core) {
    return !is_claimed(Zone::reserved_cores, core, 1);
  });
  return free;
}

std::optional<Claim> Turns::share(const devices::Cores& cores) const {
  return claim(Zone::used_cores, cores, F_RDLCK);
}

std::optional<Claim> Turns::raise(Flag flag) const {
  const auto item = static_cast<unsigned>(flag);
  return claim(Zone::flags, {&item, 1}, F_RDLCK);
}

bool Turns::is_raised(Flag flag) const {
  return is_claimed(Zone::flags, static_cast<unsigned>(flag), 1);
}

Descriptor Turns::open_file() const {
  Descriptor file(open(m_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file.is_open()) {
    throw_errno("cannot open " + m_path.string());
  }
  return file;
}

// These locks belong to the descriptor, not the process, so two claims in one rank conflict too.
std::optional<Claim> Turns::claim(Zone zone, std::span<const unsigned> items, short type) const {
  Descriptor file = open_file();
  for (std::size_t next = 0; next < items.size();) {
    const unsigned first = items[next];
    unsigned count = 0;
    for (; next < items.size() && items[next] == first + count; ++next) {
      ++count;
    }
    struct flock lock = region(zone, first, count, type);
    if (fcntl(file.number(), F_OFD_SETLK, &lock) != 0) {
      if (errno == EAGAIN || errno == EACCES) {
        return std::nullopt;
      }
      throw_errno("cannot lock " + m_path.string());
    }
  }
  return file;
}

bool Turns::is_claimed(Zone zone, unsigned first, unsigned count) const {
  struct flock lock = region(zone, first, count, F_WRLCK);
  if (fcntl(m_observer.number(), F_OFD_GETLK, &lock) != 0) {
    throw_errno("cannot read the locks on " + m_path.string());
  }
  return lock.l_type != F_UNLCK;
}

}  // namespace portune::worker
