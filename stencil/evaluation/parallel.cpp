#include "stencil/evaluation/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace portune::stencil::host {

void in_parallel(std::size_t count, std::size_t stretch,
                 const std::function<void(std::size_t begin, std::size_t end)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex failing;
  std::size_t failed_at = count;
  std::exception_ptr failure;
  const auto take_stretches = [&] {
    for (std::size_t begin = next.fetch_add(stretch); begin < count;
         begin = next.fetch_add(stretch)) {
      try {
        work(begin, std::min(begin + stretch, count));
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failing);
        if (begin < failed_at) {
          failed_at = begin;
          failure = std::current_exception();
        }
      }
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < std::thread::hardware_concurrency() && i * stretch < count; ++i) {
      others.emplace_back(take_stretches);
    }
    take_stretches();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace portune::stencil::host
