// NVML for tests, found through LD_LIBRARY_PATH=<build>/tests/mock-nvml. It knows the cards of the
// mock OpenCL driver. They draw 300 W, and their energy counter steps every 100 ms. GPM's metric N
// is N% for each 40 W above 100, and the one for FP64 is not supported. MOCK_NVML asks for a quirk:
//
//   pascal   It has neither an energy counter nor GPM.
//   mig      MIG divides the card.
//   stuck    The energy counter stands still.
//   lost     The first read of the energy counter works, and no other.
//   crashes  Allocating a GPM sample ends the process.

#include "tests/devices/mock_nvml.hpp"

#include <cmath>
#include <cstdlib>
#include <mutex>
#include <span>
#include <string_view>

#include "core/support/environment.hpp"
#include "core/support/time.hpp"

namespace {

enum Return : int { success = 0, not_supported = 3, not_found = 6, gpu_is_lost = 15 };

bool has_quirk(std::string_view quirk) {
  return portune::environment_variable("MOCK_NVML") == quirk;
}

struct Sample {
  double seconds = 0;
  double joules = 0;
};

class Card {
 public:
  void draw(double watts) {
    const std::scoped_lock lock(m_mutex);
    advance();
    m_watts = watts;
  }

  Sample latest_step() {
    const std::scoped_lock lock(m_mutex);
    advance();
    return m_step;
  }

 private:
  void advance() {
    const auto at = [this](double seconds) {
      return Sample{seconds, m_now.joules + m_watts * (seconds - m_now.seconds)};
    };
    const double now = m_clock.elapsed().count();
    if (const double step = std::floor(now * 10) / 10; step > m_now.seconds) {
      m_step = at(step);
    }
    m_now = at(now);
  }

  std::mutex m_mutex;
  portune::Stopwatch m_clock;
  double m_watts = 300;
  Sample m_now{0, 1e6};
  Sample m_step = m_now;
};

Card card;

struct GpmQuery {
  unsigned version;
  unsigned count;
  Sample* first;
  Sample* last;
  struct Metric {
    unsigned id;
    Return status;
    double value;
    char* short_name;
    char* long_name;
    char* unit;
  } metrics;
};

template <class T>
Return answer(T* destination, T value) {
  *destination = value;
  return success;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVIDIA chose them
extern "C" {

void mock_nvml_draw(double watts) { card.draw(watts); }

Return nvmlInit_v2() { return success; }

const char* nvmlErrorString(Return status) {
  return status == gpu_is_lost ? "GPU is lost" : "Not Supported";
}

Return nvmlDeviceGetHandleByPciBusId_v2(const char* address, Card** found) {
  return std::string_view(address).starts_with("0000:1") ? answer(found, &card) : not_found;
}

Return nvmlDeviceGetMigMode(Card* /*card*/, unsigned* current, unsigned* /*pending*/) {
  return answer(current, has_quirk("mig") ? 1U : 0U);
}

Return nvmlDeviceGetTemperature(Card* /*card*/, int /*sensor*/, unsigned* degrees) {
  return answer(degrees, 47U);
}

Return nvmlDeviceGetTotalEnergyConsumption(Card* asked, unsigned long long* millijoules) {
  static int reads = 0;
  if (has_quirk("pascal")) {
    return not_supported;
  }
  if (has_quirk("lost") && ++reads > 1) {
    return gpu_is_lost;
  }
  const double joules = has_quirk("stuck") ? 1 : asked->latest_step().joules;
  return answer(millijoules, static_cast<unsigned long long>(joules * 1000));
}

Return nvmlGpmQueryDeviceSupport(Card* /*card*/, unsigned* version_and_support) {
  return answer(&version_and_support[1], has_quirk("pascal") ? 0U : 1U);
}

Return nvmlGpmSampleAlloc(Sample** sample) {
  if (has_quirk("crashes")) {
    std::abort();
  }
  return answer(sample, new Sample);
}

Return nvmlGpmSampleFree(Sample* sample) {
  delete sample;
  return success;
}

Return nvmlGpmSampleGet(Card* asked, Sample* sample) {
  return answer(sample, asked->latest_step());
}

Return nvmlGpmMetricsGet(GpmQuery* query) {
  constexpr unsigned fp64 = 11;
  const double watts =
      (query->last->joules - query->first->joules) / (query->last->seconds - query->first->seconds);
  for (GpmQuery::Metric& metric : std::span(&query->metrics, query->count)) {
    metric.status = metric.id == fp64 ? not_supported : success;
    metric.value = metric.id == fp64 ? 0 : metric.id * (watts - 100) / 40;
  }
  return success;
}
}
// NOLINTEND(readability-identifier-naming)
