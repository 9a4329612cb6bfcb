// What each session looked for, if not simply the least time.
#include "store/snapshot/columns.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {

using hdf5::Group;

void write_goals(Group& root, const Run& run) {
  if (run.goals().empty()) {
    return;
  }
  Group groups = root.add_group("goals");
  for (const GoalRecord& goal : run.goals()) {
    Group group = add_numbered(groups);
    group.set("session", goal.session);
    group.set("objective", goal.objective);
    group.add_column("limits", goal.limits);
  }
}

void read_goals(const Group& root, Run& run) {
  if (!root.has("goals")) {
    return;
  }
  for_each_numbered(root.group("goals"), [&](const Group& group) {
    run.add(GoalRecord{.session = group.number<SessionId>("session"),
                       .objective = group.text("objective"),
                       .limits = group.column("limits").texts()});
  });
}

}  // namespace portune::store
