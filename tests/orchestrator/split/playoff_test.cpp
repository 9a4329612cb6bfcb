#include "orchestrator/split/playoff.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/split_rig.hpp"
#include "worker/problems/survey.hpp"

namespace portune::orchestrator {
namespace {

TEST(Playoff, OverrulesACloseCallThatIsWrongAndTimesNoOther) {
  testing::SplitRig rig;
  // It naps for 60 ms in each step, which two parts share.
  SplitJob open =
      rig.open(worker::gather_problem(testing::build_path("tests/ripple.so"), {"600x12"}),
               {{100, true}, {100, true}});
  const std::vector<SquadMember> members(2, {.outline = open.outlines().front()});
  const auto chosen_with = [&](double latency_ms) {
    const balance::Costs costs{.slice_ms = 0.1 * 12};
    const Outlook outlook{job_of(members.front().outline, true),
                          {{{0, costs}, {1, costs}}, {.between_nodes = {latency_ms}}}};
    const Proposal favourite = propose(outlook, members);
    EXPECT_EQ(favourite.split.nodes, 1);
    return play_off(open, outlook, members, favourite, [](const std::string& /*note*/) {});
  };

  EXPECT_THAT(chosen_with(32).split.shares, ::testing::ElementsAre(300, 300));
  EXPECT_EQ(chosen_with(100).split.nodes, 1);
}

}  // namespace
}  // namespace portune::orchestrator
