#include "worker/rank/compile_pool.hpp"

#include <algorithm>
#include <utility>

namespace portune::worker {
namespace {

/// Compilers leak, so each is replaced after this many builds.
constexpr int builds_per_process = 500;
/// Of finished builds, kept for the finalists and for configurations that differ only at launch.
constexpr std::size_t most_built_bytes = std::size_t{256} << 20U;
/// A rehearsal's launch is worth nothing once it has started, except that the process survives it.
constexpr Seconds longest_rehearsal{2};
/// A card's driver opens contexts one at a time. A crowd would only keep the executor from opening
/// its own, and the first compilers from starting work.
constexpr std::size_t most_starting_on_card = 2;

std::size_t bytes_held(const reply::Built& built) {
  std::size_t bytes = 4096;
  for (const auto& [digest, binary] : built.binaries) {
    bytes += binary.size();
  }
  return bytes;
}

/// What becomes of a build whose compiler died; nothing if it is to be tried again.
std::optional<reply::Built> verdict_on(const Demise& demise, int attempts) {
  const Activity activity = demise.last.activity;
  const bool timed_out = demise.cause == Demise::Cause::timed_out;
  // A rehearsal runs on blank buffers, so only the executor can say how the kernel behaves.
  if (activity == Activity::running || (activity == Activity::specialising && !timed_out)) {
    return reply::Built{};
  }
  if (timed_out) {
    return reply::Built{Measurement::failure(Status::timeout, demise.description)};
  }
  // An earlier build or rehearsal may have damaged the process.
  if (attempts < most_attempts) {
    return std::nullopt;
  }
  return reply::Built{Measurement::failure(Status::compile_failed, demise.description)};
}

}  // namespace

CompilePool::CompilePool(const Node& node, const PlacedDevice& device, Veterans* veterans)
    : m_node(node),
      m_device(device),
      m_veterans(veterans),
      m_opening(node.opening(request::Role::compiler, device.info)) {
  Seconds& limit = m_opening.settings.launch_timeout;
  limit = std::min(limit, longest_rehearsal);
}

std::shared_ptr<const Order> CompilePool::order(Values configuration, bool urgent) {
  auto order = std::make_shared<Order>(Order{std::move(configuration)});
  if (m_device.compilers == 0) {
    order->built = std::make_shared<reply::Built>();
  } else {
    m_waiting.insert(urgent ? m_waiting.begin() : m_waiting.end(), order);
  }
  return order;
}

void CompilePool::collect(Costs& costs) {
  std::erase_if(m_compilers, [&](Compiler& compiler) { return !collect_from(compiler, costs); });
}

void CompilePool::shrink_to(std::size_t needed) {
  // The next size needs them all.
  if (m_veterans != nullptr) {
    return;
  }
  auto kept =
      static_cast<std::size_t>(std::ranges::count(m_compilers, false, &Compiler::dismissed));
  for (Compiler& compiler : m_compilers) {
    if (kept > needed && compiler.is_idle()) {
      compiler.tenant.child().kill();
      compiler.dismissed = true;
      --kept;
    }
  }
}

void CompilePool::stand_down() {
  std::erase_if(m_compilers, [&](Compiler& compiler) {
    const bool stays = m_veterans != nullptr && compiler.tenant.can_stay_on();
    if (stays) {
      m_veterans->compilers.push_back({compiler.tenant.release(), compiler.builds});
    }
    return stays;
  });
}

bool CompilePool::seat(const devices::Cores& free) {
  bool all_seated = true;
  for (Compiler& compiler : m_compilers) {
    if (compiler.tenant.is_working() && !compiler.tenant.seat(free)) {
      all_seated = false;
    }
  }
  return all_seated;
}

bool CompilePool::is_working() const {
  return std::ranges::any_of(m_compilers, &Tenant::is_working, &Compiler::tenant);
}

void CompilePool::for_each_child(const std::function<void(const Child&)>& visit) const {
  for (const Compiler& compiler : m_compilers) {
    visit(compiler.tenant.child());
  }
}

Values CompilePool::key_of(const Values& configuration) const {
  // Such a runtime compiles for the group size too, which any parameter may set.
  if (m_device.info.compiles_at_launch) {
    return configuration;
  }
  Values key;
  for (std::size_t i = 0; i < configuration.size(); ++i) {
    if (m_node.bindings()[i] == Binding::build) {
      key.push_back(configuration[i]);
    }
  }
  return key;
}

bool CompilePool::collect_from(Compiler& compiler, Costs& costs) {
  const bool was_open = compiler.tenant.is_open();
  std::optional<Outcome> outcome = compiler.tenant.poll();
  const std::shared_ptr<Order> order = compiler.order.lock();
  if (!outcome) {
    // A withdrawn order is not worth a core.
    return order || !compiler.key;
  }
  if (!was_open) {
    return m_opening_failures.judge(*outcome);
  }
  const std::optional<Values> key = std::exchange(compiler.key, std::nullopt);
  const auto* demise = std::get_if<Demise>(&*outcome);
  compiler.order.reset();
  if (!order || !key) {
    return demise == nullptr;
  }

  const Seconds taken = compiler.tenant.child().time_taken();
  costs.compiling += taken;
  order->in_hand = false;
  std::optional<reply::Built> built = demise != nullptr
                                          ? verdict_on(*demise, order->attempts)
                                          : get<reply::Built>(reply_or_throw(std::move(*outcome)));
  compiler.builds += built && built->is_from_shelf ? 0 : 1;
  if (built) {
    built->measurement.compile_ms = Milliseconds(taken).count();
    order->built = std::make_shared<reply::Built>(std::move(*built));
    remember(*key, order->built);
  } else {
    m_waiting.push_front(order);
  }
  return demise == nullptr && compiler.builds < builds_per_process;
}

void CompilePool::remember(const Values& key, const std::shared_ptr<const reply::Built>& built) {
  // Any other failure may come from a parameter that the key leaves out.
  const Status status = built->measurement.status;
  if ((status != Status::ok && status != Status::compile_failed && !built->programs_failed) ||
      !m_built.emplace(key, built).second) {
    return;
  }
  m_ages.push_back(key);
  m_built_bytes += bytes_held(*built);
  for (; m_built_bytes > most_built_bytes; m_ages.pop_front()) {
    m_built_bytes -= bytes_held(*m_built.extract(m_ages.front()).mapped());
  }
}

void CompilePool::hand_out() {
  std::vector<Values> unserved;
  std::erase_if(m_waiting, [&](const std::weak_ptr<Order>& waiting) {
    const std::shared_ptr<Order> order = waiting.lock();
    return !order || serve(order, unserved);
  });
  auto starting = static_cast<std::size_t>(std::ranges::count_if(
      m_compilers, [](const Compiler& compiler) { return !compiler.tenant.is_open(); }));
  for (; m_veterans != nullptr && !m_veterans->compilers.empty() && starting < unserved.size();
       ++starting) {
    m_compilers.emplace_back(m_node, m_opening, std::move(m_veterans->compilers.back()));
    m_veterans->compilers.pop_back();
  }
  const bool opens_card = !m_device.info.is_cpu() && m_device.info.compiles_in_context();
  const std::size_t wanted =
      opens_card ? std::min(unserved.size(), most_starting_on_card) : unserved.size();
  for (; starting < wanted && m_compilers.size() < m_device.compilers; ++starting) {
    m_compilers.emplace_back(m_node, m_opening, Veteran{});
  }
}

bool CompilePool::serve(const std::shared_ptr<Order>& order, std::vector<Values>& unserved) {
  Values key = key_of(order->configuration);
  if (const auto known = m_built.find(key); known != m_built.end()) {
    order->built = known->second;
    return true;
  }
  if (std::ranges::count(m_compilers, std::optional(key), &Compiler::key) > 0 ||
      std::ranges::count(unserved, key) > 0) {
    return false;
  }
  const auto idle = std::ranges::find_if(m_compilers, &Compiler::is_idle);
  if (idle == m_compilers.end()) {
    unserved.push_back(std::move(key));
    return false;
  }
  ++order->attempts;
  order->in_hand = true;
  idle->order = order;
  idle->key = std::move(key);
  idle->tenant.child().ask(request::Compile{order->configuration});
  return true;
}

}  // namespace portune::worker
