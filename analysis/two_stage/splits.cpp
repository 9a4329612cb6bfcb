#include "analysis/two_stage/splits.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "core/support/dice.hpp"

namespace portune::analysis::two_stage {
namespace {

constexpr std::size_t table_folds = 5;
/// Devices and problems are left out one at a time, up to this many.
constexpr std::size_t name_folds = 10;
/// No further fold is tried once a device has had its share of so many held-out results.
constexpr std::size_t enough_held_out = 1000;

template <class Key>
using KeyOf = std::function<Key(const Example&)>;

template <class Key>
std::vector<Key> distinct_keys(const Examples& examples, const KeyOf<Key>& key_of) {
  std::set<Key> keys;
  for (const Example* example : examples) {
    keys.insert(key_of(*example));
  }
  return {keys.begin(), keys.end()};
}

/// Deals `keys` out among the folds. Examples with any other key are always trained on.
template <class Key>
std::vector<Split> deal(const Examples& examples, const KeyOf<Key>& key_of,
                        const std::vector<Key>& keys, std::size_t most_folds) {
  std::vector<Split> splits(std::min(most_folds, keys.size()));
  std::map<Key, const Split*> holders;
  for (const Key& key : keys) {
    holders.emplace(key, &splits[holders.size() % splits.size()]);
  }
  for (const Example* example : examples) {
    const Split* holder = holders[key_of(*example)];
    for (Split& split : splits) {
      (&split == holder ? split.held_out : split.training).push_back(example);
    }
  }
  std::erase_if(splits, [](const Split& split) { return split.training.empty(); });
  return splits;
}

std::vector<Split> by_name(const Examples& examples, std::string Case::*name) {
  const KeyOf<std::string> name_of = [&](const Example& example) { return example.source->*name; };
  return deal(examples, name_of, distinct_keys(examples, name_of), name_folds);
}

/// Where there are enough, all the block sizes of a configuration go together, so that none of
/// those that a choice is made among has been seen.
std::vector<Split> by_configuration(const Examples& examples, const Layout& layout) {
  KeyOf<std::string> key_of = [&](const Example& example) {
    return layout.key(*example.source, {Role::parameter});
  };
  if (distinct_keys(examples, key_of).size() < 4 * table_folds) {
    key_of = [&](const Example& example) {
      return layout.key(*example.source, {Role::block, Role::parameter});
    };
  }
  std::vector<std::string> keys = distinct_keys(examples, key_of);
  Dice(0).shuffle(keys);
  return deal(examples, key_of, keys, table_folds);
}

/// Goes by the size that varies most, since the others may make no difference.
std::vector<Split> by_size(const Examples& examples, const Layout& layout, HeldOut held_out) {
  KeyOf<double> size_of;
  std::vector<double> sizes;
  for (const std::string& name : layout.names(Role::size)) {
    const KeyOf<double> candidate = [name](const Example& example) {
      return example.features.at({Origin::size, name});
    };
    const std::vector<double> values = distinct_keys(examples, candidate);
    if (values.size() > 2 &&
        (sizes.empty() || values.back() * sizes.front() > sizes.back() * values.front())) {
      size_of = candidate;
      sizes = values;
    }
  }
  if (sizes.empty()) {
    return {};
  }
  if (held_out == HeldOut::inner_sizes) {
    return deal(examples, size_of, {sizes.begin() + 1, sizes.end() - 1}, table_folds);
  }
  const auto large = std::upper_bound(sizes.begin() + 2, sizes.end() - 1, sizes.back() / 2);
  return deal(examples, size_of, {large, sizes.end()}, 1);
}

}  // namespace

std::string_view to_text(HeldOut held_out) {
  constexpr std::array<std::string_view, all_held_out.size()> names = {
      "configurations", "inner sizes", "largest sizes", "devices", "problems"};
  return names.at(static_cast<std::size_t>(held_out));
}

std::vector<Split> splits_of(const DataSet& data, HeldOut held_out) {
  if (held_out == HeldOut::problems) {
    return by_name(data.valid(), &Case::problem);
  }
  std::vector<Split> all;
  for (const DataSet::Subject& subject : data.subjects()) {
    if (held_out == HeldOut::devices) {
      std::ranges::move(by_name(subject.valid(), &Case::device), std::back_inserter(all));
      continue;
    }
    for (const auto& [device, table] : subject.tables) {
      std::size_t count = 0;
      for (Split& split : held_out == HeldOut::configurations
                              ? by_configuration(table.valid, subject.layout)
                              : by_size(table.valid, subject.layout, held_out)) {
        if (count * subject.tables.size() < enough_held_out) {
          count += split.held_out.size();
          all.push_back(std::move(split));
        }
      }
    }
  }
  return all;
}

}  // namespace portune::analysis::two_stage
