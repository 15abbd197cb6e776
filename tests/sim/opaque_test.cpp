#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

class Pushed : public Workspace {
public:
    Pushed() { write("a.tape", "2-3 hold p2.action.push\n5 end\n"); }
};

TEST_CASE("An opaque state is traced and hashed through its view") {
    const Pushed here;
    CHECK(here.run("$ODD run a.tape --model sealed --columns spot.x,trail.0.x") ==
          "tick,spot.x,trail.0.x\n0,0,0\n1,0,0\n2,1,1\n3,3,3\n4,5,5\n5,7,7\n");
    CHECK(here.run("$ODD run a.tape --model sealed --columns hash | cut -d, -f2 | uniq | wc -l") ==
          "6\n");
    CHECK_THAT(here.failure("$ODD fuzz --model sealed --expect 'column=spot.x max=2'"),
               has("hold p2.action.push"));
}

TEST_CASE("Without hooks an opaque state has no snapshots, and synctest runs it twice") {
    const Pushed here;
    CHECK_THAT(here.refusal("$ODD run a.tape --model sealed --snapshot s"),
               has("cannot go into a snapshot"));
    CHECK(here.files() == std::vector<std::string>{"a.tape"});
    CHECK_THAT(here.run("$ODD synctest - --model sealed <a.tape"),
               has("5 ticks, in each of 2 runs"));
    CHECK_THAT(here.failure("$ODD synctest a.tape --model sealed --set counts_runs=true"),
               has("tick 1: spot.x was 1, and is 2 in a second run"));
}

TEST_CASE("With hooks an opaque state is resumed and rolled back") {
    const Pushed here;
    here.run("$ODD run a.tape --model savable --snapshot s --snapshot-at 3");
    CHECK(here.run("$ODD run a.tape --model savable --resume s --columns spot.x") ==
          "tick,spot.x\n3,3\n4,5\n5,7\n");
    CHECK_THAT(here.refusal("sed -i s/2-3/2/ a.tape; $ODD run a.tape --model savable --resume s"),
               has("other input"));
    CHECK_THAT(here.run("$ODD synctest a.tape --model savable"), has("15 rollbacks"));
    CHECK_THAT(here.failure("$ODD synctest a.tape --model savable --set forgets_speed=true"),
               has("tick 3: spot.x was 2, and is 1 after a rollback of 1 tick"));
}

}  // namespace
}  // namespace ticktape::testing
