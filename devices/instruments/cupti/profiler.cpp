#include "devices/instruments/cupti/profiler.hpp"

#include <optional>
#include <utility>

#include "core/error.hpp"
#include "devices/cuda/driver.hpp"
#include "devices/instruments/cupti/metrics.hpp"
#include "devices/instruments/cupti/schedule.hpp"
#include "devices/instruments/sources.hpp"
#include "devices/vendor.hpp"

namespace portune::devices {
namespace cupti {
namespace {

/// Far more than our metrics need on any chip.
constexpr int most_passes = 32;

/// Calls `Undo` on the profiler when it goes, whatever was thrown.
template <class Undo>
auto undoing(const Library& library, Profiler* profiler) {
  const auto undo = [&library](Profiler* active) { library.attempt(Undo{.profiler = active}); };
  return std::unique_ptr<Profiler, decltype(undo)>(profiler, undo);
}

std::vector<std::byte> availability_of(const Library& library, Context* context) {
  std::vector<std::byte> image(library(GetAvailability{.context = context}).size);
  library(GetAvailability{.context = context, .size = image.size(), .image = image.data()});
  return image;
}

/// The profiler is on only while this lasts, so that it cannot slow a timed run.
class Collection {
 public:
  Collection(const Library& library, Context* context, const Schedule& schedule, RangeMode mode,
             std::size_t ranges)
      : m_library(library),
        m_mode(mode),
        m_profiler(undoing<Disable>(library, library(Enable{.context = context}).profiler)) {
    Profiler* const profiler = m_profiler.get();
    m_data.resize(library(GetDataSize{.profiler = profiler,
                                      .metrics = schedule.spellings().data(),
                                      .count = schedule.spellings().size(),
                                      .most_ranges = ranges,
                                      .most_tree_nodes = static_cast<std::uint32_t>(ranges)})
                      .size);
    library(InitializeData{.profiler = profiler, .size = m_data.size(), .data = m_data.data()});
    library(SetConfig{.profiler = profiler,
                      .config_size = schedule.config().size(),
                      .config = schedule.config().data(),
                      .data_size = m_data.size(),
                      .data = m_data.data(),
                      .mode = mode,
                      .most_ranges = ranges});
  }

  /// The hardware has too few counters for all metrics at once. True after the last pass.
  bool run_pass(const Subject& subject) {
    Profiler* const profiler = m_profiler.get();
    subject.prepare();
    m_library(Start{.profiler = profiler});
    auto started = undoing<Stop>(m_library, profiler);
    if (m_mode == RangeMode::pushed) {
      m_library(PushRange{.profiler = profiler, .name = "run"});
      subject.run();
      m_library(PopRange{.profiler = profiler});
    } else {
      subject.run();
    }
    return m_library(Stop{.profiler = started.release()}).was_last != 0;
  }

  /// How many ranges there were, those without room included.
  [[nodiscard]] std::size_t decode() {
    const std::size_t dropped = m_library(Decode{.profiler = m_profiler.get()}).dropped_ranges;
    return dropped + m_library(CountRanges{.data = m_data.data(), .size = m_data.size()}).ranges;
  }

  [[nodiscard]] std::span<const std::byte> data() const { return m_data; }

 private:
  const Library& m_library;
  RangeMode m_mode;
  std::vector<std::byte> m_data;
  decltype(undoing<Disable>(m_library, nullptr)) m_profiler;
};

class KernelProfiler final : public Instrument {
 public:
  KernelProfiler(const Library& library, Context* context, const char* chip)
      : m_library(library),
        m_context(context),
        m_schedule(library, chip, availability_of(library, context)) {
    // Only this tells whether the card may be profiled.
    const Collection trial(m_library, m_context, m_schedule, RangeMode::each_launch, 1);
  }

  std::vector<Counter> observe(const Subject& subject) override {
    subject.prepare();
    subject.run();
    const std::vector<std::string> kernels = subject.launches();
    std::optional<std::vector<Range>> ranges;
    if (!kernels.empty() && kernels.size() <= most_launches) {
      ranges = collect(subject, RangeMode::each_launch, kernels);
    }
    if (!ranges) {
      ranges = collect(subject, RangeMode::pushed, {""});
    }
    if (!ranges) {
      throw SystemError("CUPTI recorded nothing of the run");
    }
    return counters_of(*ranges);
  }

  [[nodiscard]] std::vector<Offer> gaps() const override {
    if (m_schedule.missing().empty()) {
      return {};
    }
    return {{source_name, m_schedule.missing(), "the chip has no such metric"}};
  }

 private:
  /// A range for each of `kernels`. Nothing if the launches turn out to be others, as they may
  /// where they depend on a race between work-items.
  std::optional<std::vector<Range>> collect(const Subject& subject, RangeMode mode,
                                            const std::vector<std::string>& kernels) {
    Collection collection(m_library, m_context, m_schedule, mode, kernels.size());
    bool complete = false;
    for (int pass = 0; !complete; ++pass) {
      if (pass == most_passes) {
        throw SystemError("CUPTI asks for passes without end");
      }
      complete = collection.run_pass(subject);
      if (mode == RangeMode::each_launch && subject.launches() != kernels) {
        return std::nullopt;
      }
    }
    if (collection.decode() != kernels.size()) {
      return std::nullopt;
    }
    std::vector<Range> ranges;
    ranges.reserve(kernels.size());
    for (const std::string& kernel : kernels) {
      ranges.push_back({kernel, m_schedule.evaluate(collection.data(), ranges.size())});
    }
    return ranges;
  }

  Library m_library;
  Context* m_context;
  Schedule m_schedule;
};

std::unique_ptr<Instrument> open_on_current_context(const DeviceInfo& /*device*/) {
  const SharedLibrary& driver = cuda::driver().library;
  Context* context = nullptr;
  int ordinal = 0;
  if (cuda::Call<Context**>(driver, "cuCtxGetCurrent").attempt(&context) != cuda::Result::success ||
      cuda::Call<int*>(driver, "cuCtxGetDevice").attempt(&ordinal) != cuda::Result::success) {
    throw SystemError("the driver names no current context");
  }
  return open_profiler(Library::find(), context, static_cast<std::size_t>(ordinal));
}

}  // namespace

std::unique_ptr<Instrument> open_profiler(const Library& library, Context* context,
                                          std::size_t ordinal) {
  library(Initialize{});
  return std::make_unique<KernelProfiler>(library, context,
                                          library(GetChipName{.ordinal = ordinal}).chip);
}

}  // namespace cupti

Source cupti_source() {
  return {.name = cupti::source_name,
          .kind = Source::Kind::profiler,
          .counters = names_in(cupti::metrics),
          .suits = [](const DeviceInfo& device) { return is_driven_by_cuda(device); },
          .open = cupti::open_on_current_context};
}

}  // namespace portune::devices
