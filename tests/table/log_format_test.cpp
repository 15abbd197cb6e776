#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape::testing {
namespace {

/// The log as `convert` writes it.
std::string as_csv(std::string_view log, std::string_view flags = "") {
    const Workspace here;
    here.write("log", log);
    return here.run(fmt::format("ticktape convert log - --to csv {}", flags));
}

std::string refusal_of(std::string_view log, std::string_view flags = "") {
    const Workspace here;
    here.write("log", log);
    return here.refusal(fmt::format("ticktape diff log log {}", flags));
}

bool are_same_logs(std::string_view a, std::string_view b) {
    return diff_traces(text_file(a, "a"), text_file(b, "b")).equal();
}

TEST_CASE("JSON Lines become columns, with every digit and sign") {
    CHECK(as_csv(R"({"version": 2}
{"p": {"x": -0.0, "y": [1e-7, [2]]}, "tick": 0, "seed": 18446744073709551615, "ok": true}

# a comment
12:00:01 {"tick": 1, "p": {"x": NaN, "y": [-Infinity]}, "say": "a,\"b\u00e9", "to": null}
)") == "tick,p.x,p.y.0,p.y.1.0,seed,ok,say,to\n"
       "0,-0.0,1e-7,2,18446744073709551615,true,,\n"
       "1,NaN,-Infinity,,,,\"a,\"\"b\xc3\xa9\",null\n");
    CHECK(as_csv(R"x({"meta": {"frame": 4}, "at": "(1, 2)"})x", "--key meta.frame") ==
          "meta.frame,at.x,at.y\n4,1,2\n");
}

TEST_CASE("Objects with ids in a JSON array are entities, and others go by their index") {
    CHECK(
        as_csv(
            R"({"tick":0,"hash":"ab","units":[{"hp":3,"id":9},{"id":7,"hp":4,"bag":[{"id":1,"n":2}]}]}
{"tick":1,"units":[],"walls":[{"x":5},{"x":6}]}
{"tick":2,"dead":[{"id":7}]}
)") == "tick,entity,hash,units.hp,units.bag.n,walls.0.x,walls.1.x,dead.id\n"
       "0,,ab,,,,,\n0,7,,4,,,,\n0,9,,3,,,,\n0,7/1,,,2,,,\n1,,,,,5,6,\n2,7,,,,,,7\n");
    CHECK(as_csv(R"({"tick":0,"u":[{"uid":"b","id":1,"x":1},{"uid":"a","id":1,"x":2}]})",
                 "--entity uid") == "tick,uid,u.id,u.x\n0,a,1,2\n0,b,1,1\n");
}

TEST_CASE("No change to a JSON line goes unseen") {
    for (const auto& [a, b] : std::vector<std::pair<const char*, const char*>>{
             {R"("x":9007199254740992)", R"("x":9007199254740993)"},
             {R"("x":0)", R"("x":-0)"},
             {R"("u":[{"id":"1.1"}])", R"("u":[{"id":"1.10"}])"},
             {R"("x":0)", R"("x":null)"},
             {R"("s":{"Idle":{}})", R"("s":{"Dead":{}})"},
             {R"("code":"007")", R"("code":"7")"},
             {R"("version":"1.10")", R"("version":"1.1")"},
             {R"("name":"Ann ")", R"("name":"Ann")"},
             {R"("x":1e99999)", R"("x":-1e99999)"},
             {R"("x":1)", R"("x":1,"y":null)"},
             {R"("x":[1,2])", R"("x":[2,1])"},
             {R"("x":[1,2])", R"("x":[1,2,0])"},
             {R"("u":[{"x":1},{"x":2}])", R"("u":[{"x":2},{"x":1}])"},
             {R"("alive":[{"id":1,"hp":3}])", R"("dead":[{"id":1,"hp":3}])"},
             {R"("alive":[{"id":1}])", R"("dead":[{"id":1}])"},
             {R"("a":[{"id":1,"x":1}],"b":[{"id":1}])", R"("a":[{"id":1,"x":1}],"b":[])"},
             {R"("t":[{"u":[{"id":1}]},{"u":[]}])", R"("t":[{"u":[]},{"u":[{"id":1}]}])"},
             {R"("u":[{"id":1,"b":[{"id":5}]},{"id":2}])",
              R"("u":[{"id":1},{"id":2,"b":[{"id":5}]}])"},
             {R"("u":[{"id":"0e12","x":1}])", R"("u":[{"id":"0e13","x":1}])"}}) {
        CAPTURE(a, b);
        const std::string first = fmt::format("{{\"tick\":0,\"k\":1}}\n{{\"tick\":1,{}}}\n", a);
        const std::string second = fmt::format("{{\"tick\":0,\"k\":1}}\n{{\"tick\":1,{}}}\n", b);
        CHECK(are_same_logs(first, first));
        CHECK_FALSE(are_same_logs(first, second));
        CHECK_FALSE(are_same_logs(second, first));
    }
}

TEST_CASE("Invalid JSON is refused with its line") {
    const std::string start = "{\"tick\":0,\"x\":1}\n";
    for (const char* value :
         {"oops", "1.", "1.2.3", "-", "1e", R"("\q")", R"("\ud800")", "[1,]", "(1"}) {
        CAPTURE(value);
        CHECK_THAT(refusal_of(fmt::format("{}{{\"tick\":1,\"x\":{}}}\n", start, value)),
                   has("log:2: this is no JSON, at byte"));
    }
    CHECK_THAT(refusal_of(start + "{\"tick\":1,\"x\"\n{\"tick\":2}\n"),
               has("log:2: this is no JSON"));
    CHECK_THAT(refusal_of(start + "{\"tick\":1,\"x\":1,\"x\":2}\n"),
               has("log:2: the row has 'x' twice"));
    CHECK_THAT(refusal_of(start + "{\"tick\":1,\"tick\":2}\n"),
               has("log:2: the row has 'tick' twice"));
    CHECK_THAT(refusal_of(start + "{\"tick\":1,\"x\":" + std::string(40, '[') + "}\n"),
               has("limit of 32"));
    CHECK_THAT(refusal_of(R"({"tick":0,"u":[{"id":1,"x":1},{"id":1,"x":1}]})", "--repeats last"),
               has("entity 1 is repeated"));
    CHECK_THAT(refusal_of("{\"tick\":0,\"id\":1,\"x\":1}\n{\"tick\":0,\"id\":2,\"x\":1}\n"),
               has("--entity id"));
    CHECK_THAT(refusal_of("{\"frame\":0}\n"), has("--key"));
    CHECK_THAT(refusal_of("{\"at\":{\"tick\":0}}\n"), has("--key at.tick"));
    CHECK_THAT(refusal_of("[{\"tick\":0}]\n"), has("one JSON array"));
}

TEST_CASE("Pairs are found among other lines, and a value runs up to the next") {
    CHECK(as_csv("Starting, level=3\n"
                 "12:00:01 [body] frame=0 pos=(1.0, 2.0), state=on ground; name=\"a b=c\"\n"
                 "Loaded\n"
                 "[frame=0] [cam] fov = 60 wheel[1].slip=0.5\n"
                 "LogTemp: frame=1: pos=X=1.5 Y=2.5 state= url=a=b\n",
                 "--key frame") ==
          "frame,pos.x,pos.y,state,name,fov,wheel[1].slip,url\n"
          "0,1.0,2.0,on ground,a b=c,60,0.5,\n1,1.5,2.5,,,,,a=b\n");
    std::string long_start;
    for (int line = 0; line < 3000; ++line) {
        long_start += "Loading\n";
    }
    CHECK(are_same_logs(long_start + "tick=0 x=1\n", "tick,x\n0,1\n"));
    CHECK_THAT(refusal_of("frame=0 x=1\n"), has("--key"));
    CHECK_THAT(refusal_of("tick=0 x=1\ntick=0 x=1\n"), has("log:2: tick 0 is repeated"));

    // A title with a pair in it does not turn a table's rows into chatter.
    CHECK_FALSE(are_same_logs("tick=60\ntick,x\n0,1\n", "tick=60\ntick,x\n0,2\n"));
    CHECK_FALSE(are_same_logs("tick=60 y=1\ntick x\n0 1\n", "tick=60 y=1\ntick x\n0 2\n"));
}

TEST_CASE("JSON is read after any prefix, among events, and up to a crash") {
    CHECK(as_csv(R"(INFO:root:{"tick": 0, "x": 1e99999}
{"event": "rollback", "to": {"tick": 0}}
[pid=3] { "tick": 1, "x": nan, "at": (1, 2), "e": "\ud83d\ude00\n" } took 3 ms
Autosave done
{"tick": 2, "x)") == "tick,x,at.x,at.y,e\n0,1e99999,,,\n1,nan,1,2,\xf0\x9f\x98\x80\n");
    CHECK(are_same_logs("{\"tick\":0,\"x\":-1e99999,\"n\":\"Ann \"}", "tick,x,n\n0,-inf,Ann\n"));
}

TEST_CASE("A value is whole, whatever signs it has") {
    CHECK(as_csv(
              "tick=0 hash=q83v+Ejw= facing=> mood=:) url=http://a/b?c=d n=1,200 hp: 5 e=a: b\n") ==
          "tick,hash,facing,mood,url,n,hp,e\n0,q83v+Ejw=,>,:),http://a/b?c=d,\"1,200\",5,a: b\n");
    CHECK(as_csv("Tick:5 Hash: ab/Ejw= A:00 PPU:  0, 21, 'name': 'a b'\n") ==
          "Tick,Hash,A,PPU,name\n5,ab/Ejw=,00,\"0, 21\",a b\n");
    CHECK_FALSE(are_same_logs("tick=0 pc=0E10\n", "tick=0 pc=0E11\n"));
    CHECK_FALSE(are_same_logs("tick=0 pc=10E2\n", "tick=0 pc=1000\n"));
    CHECK(are_same_logs("tick=0 x=1e2\n", "tick=0 x=100\n"));
}

TEST_CASE("The lines under a tick's heading are its state") {
    CHECK(as_csv("frame: 300, seed: 991\n\tunits: 2\n\t\tunit: 9 (name: orc)\n\t\t\tframe: 3\n"
                 "\t\t\tweapon: 0\n\t\t\t\tammo: 4\n\t\tunit: 5 (name: elf)\n\t\t\tframe: 1\n"
                 "\tWorld:\n\t\twind: <1, 2>\n",
                 "--key frame") ==
          "frame,entity,seed,units,World.wind.x,World.wind.y,units.unit.weapon.ammo,units.unit."
          "name,units.unit.frame\n"
          "300,,991,2,1,2,,,\n300,5,,,,,,elf,1\n300,9,,,,,,orc,3\n300,9/0,,,,,4,,\n");
    const std::string wanted = "tick,entity,hp,x\n1,7,30,2\n1,9,5,3\n2,7,28,2\n";
    for (const char* log :
         {"tick=1\n  id=7 hp=30 x=2\n  id=9 hp=5 x=3\ntick=2\n  id=7 hp=28 x=2\n",
          "=== tick 1 ===\nid=9 hp=5 x=3\nid=7 hp=30 x=2\n=== tick 2 ===\nid=7 hp=28 x=2\n",
          "tick: 1\nid: 7\nhp: 30\nx: 2\nid: 9\nhp: 5\nx: 3\ntick: 2\nid: 7\nhp: 28\nx: 2\n",
          "tick: 1\n- id: 7\n  hp: 30\n  x: 2\n- id: 9\n  hp: 5\n  x: 3\ntick: 2\n- id: 7\n  hp: "
          "28\n  x: 2\n",
          "12:00:01 [tick 1]\n12:00:01 id 7 hp 30 x 2\n12:00:01 id 9 hp 5 x 3\n12:00:02 [tick "
          "2]\n12:00:02 id 7 hp 28 x 2\n"}) {
        CAPTURE(log);
        CHECK(as_csv(log) == wanted);
    }
    CHECK(as_csv("tick 1\nplayer x=1\nUnit 7: hp=3\nhit=a\nhit=b\n") ==
          "tick,entity,player.x,hit,hit#2,Unit.hp\n1,,1,a,b,\n1,7,,,,3\n");
    CHECK(as_csv("INFO:sim:tick 1\nINFO:sim:hash 9f3ac07e\nINFO:sim:unit: 4\nINFO:sim:  hp: 2\n") ==
          "tick,entity,hash,unit.hp\n1,,9f3ac07e,\n1,4,,2\n");
    CHECK(as_csv("tick=1 seed=4\nplayer x=1 y=2\nUnit 7: hp 3\n") ==
          "tick,entity,seed,player.x,player.y,Unit.hp\n1,,4,1,2,\n1,7,,,,3\n");
    // Chatter is not taken for state.
    CHECK(as_csv("tick=1 x=1\nWARNING: slow\n   at: draw (a.cpp:12)\nSaved: slot three\n"
                 "Loaded level=2\nback to tick 0\ntick=2 x=2\n") == "tick,x\n1,1\n2,2\n");
}

TEST_CASE("Ticks may be hexadecimal, and reals may be printed with %a") {
    const Workspace here;
    here.write("a",
               "tick=98 s=1\ntick=99 s=2\ntick=9a s=3\ntick=ff s=4\ntick=100 s=5\ntick=1e2 s=6\n");
    CHECK_THAT(here.failure("sed 's/s=[3-6]/s=0/' a >b; ticktape diff a b"),
               has("First difference at tick 9a"));
    here.write("early", "tick=00e0 x=1\ntick=00e1 x=2\ntick=00ff x=3\ntick=0100 x=4\n");
    CHECK(here.run("tail -n 1 early >late; ticktape diff early late --overlap") ==
          "Same: 1 row and 2 columns.\n");
    here.write("decimal", "tick,s\n152,1\n153,2\n154,3\n255,4\n256,5\n482,6\n");
    here.run("ticktape diff a decimal && sed s/tick=/tick=0x/ a | ticktape diff - decimal");
    CHECK_THAT(here.refusal("cat a | ticktape diff - a"),
               has("stdin:3: tick 9a shows that the keys are hexadecimal"));

    CHECK(are_same_logs("tick,x,y,z\n0,0x1.8p+1,-0x1.99999ap-4,0x0p+0\n",
                        "tick,x,y,z\n0,3,-0.1,0\n"));
    CHECK(are_same_logs("tick,x\n0,0x0.0000000000001p-1022\n", "tick,x\n0,5e-324\n"));
    CHECK_FALSE(are_same_logs("tick,x\n0,0x1.99999ap-4\n", "tick,x\n0,0x1.999999999999ap-4\n"));
    CHECK_FALSE(are_same_logs("tick,x\n0,0x1.00000000000001p+0\n", "tick,x\n0,1\n"));
    CHECK_FALSE(are_same_logs("tick,x\n0,0x1p-2000\n", "tick,x\n0,0\n"));
    here.run(
        "echo tick=0 x=0x1.133334p+2 >c; echo tick=0 x=0x1.133336p+2 >d; ticktape diff c d --ulp 1 "
        "&& ! ticktape diff c d");
}

TEST_CASE("The rest of a table says what 1,200 is") {
    CHECK(as_csv("tick\tx\tn\n0\t1.5\t900\n1\t2.5\t1,200\n") ==
          "tick,x,n\n0,1.5,900\n1,2.5,1200\n");
    CHECK(as_csv("tick\tx\tn\n0\t1,5\t1.200\n1\t2,500\t7\n") ==
          "tick,x,n\n0,1.5,1200\n1,2.500,7\n");
    CHECK(as_csv("tick;x\n0;1,200\n") == "tick,x\n0,1.200\n");
    CHECK(as_csv("tick\tx\n0\t1,200\n") == "tick,x\n0,\"1,200\"\n");
}

TEST_CASE("Pairs are read as Unreal, Godot and coloured terminals print them") {
    CHECK(as_csv("\x1b[32mtick\x1b[0m=1 Loc: X=1 Y=2 Vel: X=3 Y=4 v=V(X=5, Z=6) r=(Pitch=7,Yaw=8) "
                 "g=Vector2(9, 10)\n") ==
          "tick,Loc.x,Loc.y,Vel.x,Vel.y,v.x,v.z,r.pitch,r.yaw,g.x,g.y\n1,1,2,3,4,5,6,7,8,9,10\n");
}

TEST_CASE("Blanks, a header in a comment, no header and no key") {
    const std::string wanted = "tick,x,y\n0,1.5,2\n1,-3,4\n";
    for (const char* log :
         {"tick x y\n0 1.5 2\n1 -3 4\n", "A title\n\n tick  x\ty \n 0 1,5 2\n# end of it\n1 -3 4\n",
          "# written by savetxt\n# tick x y\n0 1.5 2\n1 -3 4\n", "#tick,x,y\n0,1.5,2\n1,-3,4\n",
          "tick x y\n---- --- -\n0 1.5 2\n1 -3 4\n", "# tick x y\n0;1,5;2\n1;\u22123;4\n",
          "# tick x y\n0\t1.5\t2\n1\t-3\t4\n"}) {
        CAPTURE(log);
        CHECK(as_csv(log) == wanted);
    }
    CHECK(as_csv("Title\n5 \"a b\" (1, 2)\n6 c (3, 4)\n", "--no-header --key 1") ==
          "1,2,3.x,3.y\n5,a b,1,2\n6,c,3,4\n");
    CHECK(as_csv("1,2\n1,2\n", "--no-header --by-row") == "row,1,2\n1,1,2\n2,1,2\n");
    CHECK(as_csv("My run\n\nx;y;z\n1,5;2;3\n", "--by-row") == "row,x,y,z\n1,1.5,2,3\n");
    CHECK_THAT(refusal_of("1 2\n3 4\n"), has("--no-header") && has("--by-row"));
    CHECK_THAT(refusal_of("1 2\n3 4\n", "--by-row"), has("--no-header"));
    CHECK_THAT(refusal_of("1 2\n3 4\n", "--no-header"), has("--by-row"));
    CHECK_THAT(refusal_of("tick x y\n0 1 2\n1 2\n"), has("log:3: the row has 2 cells"));
}

TEST_CASE("A vector in one cell is compared by its parts") {
    CHECK(
        as_csv(
            "tick,a,b,c\n0,(1, 2),\"<1,5; \u22122>\",[1 2]\n1,none,\"(1,5, 2,5)\",\"[1,2,3]\"\n") ==
        "tick,a,a.x,a.y,b.x,b.y,c.0,c.1,c.2\n0,,1,2,1.5,-2,1,2,\n1,none,,,1.5,2.5,1,2,3\n");
    CHECK(are_same_logs("tick,p\n0,\n1,\"(1.0, 2)\"\n", "tick,p.y,p.x\n0,,\n1,2,1\n"));
    CHECK_FALSE(are_same_logs("tick,p\n0,\n1,\"(1, 2)\"\n", "tick,p.y,p.x\n0,5,\n1,2,1\n"));
    CHECK_FALSE(are_same_logs("tick,p\n0,\"(1, 2)\"\n1,up\n", "tick,p.x,p.y\n0,1,2\n1,,\n"));
    CHECK_FALSE(are_same_logs("tick,p\n0,\"(1, 2)\"\n", "tick,p\n0,\"(1, 2, 0)\"\n"));
    CHECK_FALSE(are_same_logs("tick,p\n0,\"(1, 0)\"\n", "tick,p\n0,\"(1, -0)\"\n"));
    CHECK_FALSE(are_same_logs("tick,p\n0,\"Go(1, 2)\"\n", "tick,p\n0,\"Hit(1, 2)\"\n"));
    CHECK_FALSE(are_same_logs("tick,p,p.x\n0,\"(1, 2)\",5\n", "tick,p,p.x\n0,\"(3, 2)\",5\n"));
}

TEST_CASE("Options reach a field that comes late, and one that never comes is refused") {
    const Workspace here;
    here.write("a",
               "{\"tick\":0,\"x\":1}\n{\"tick\":1,\"x\":1}\n{\"tick\":2,\"x\":1}\n{\"tick\":3,"
               "\"stun\":2}\n");
    here.write("b", "tick=0 x=1\ntick=1 x=1\ntick=2 x=1\ntick=3 stun=2.5\n");
    CHECK_THAT(here.failure("cat a | ticktape diff - b --columns stun"),
               has("First difference at tick 3"));
    here.run("ticktape diff a b --tolerance stun=0.5 && ticktape diff a b --ignore stun");
    CHECK_THAT(here.refusal("ticktape diff a b --ignore stn"), has("no column matches 'stn'"));
}

TEST_CASE("convert leaves a recording a recording") {
    const Workspace here;
    here.write("in.csv", "tick,keys,note\n1,w,hello\n");
    here.write("in.tape", "# one tick only\n1 hold w\n");
    CHECK_THAT(here.run("ticktape convert in.csv - --to csv"), has("keys") && !has("hello"));
    CHECK_THAT(here.run("ticktape convert in.tape - --to csv"), has("keys"));
    here.write("log", "tick=0 x=1\n");
    CHECK_THAT(here.refusal("ticktape convert log out.tape"), has("the input is a trace"));
    CHECK_THAT(here.refusal("ticktape convert log log --to csv"), has("log"));
    CHECK(here.read("log") == "tick=0 x=1\n");
}

TEST_CASE("A word is no formula in CSV, and reads back the same") {
    const Workspace here;
    here.write("a.jsonl",
               R"({"tick":0,"=h":"=1+1","a":"'=x","b":"@a,b","c":"-x","d":"+1+1","e":"'a",)"
               R"("f":"-","g":-1e5,"h":"-inf","i":"'-5"})"
               "\n");
    here.run("ticktape convert a.jsonl a.csv; ticktape convert a.csv b.csv; cmp a.csv b.csv");
    CHECK(here.read("a.csv") ==
          "tick,'=h,a,b,c,d,e,f,g,h,i\n0,'=1+1,''=x,\"'@a,b\",'-x,'+1+1,'a,-,-1e5,-inf,'-5\n");
    here.run("ticktape diff a.jsonl a.csv");

    // A game prints no apostrophes, and neither did the writer of an older golden.
    here.write("game.csv", "tick,name\n0,=1\n1,-x\n");
    here.write("a.replay.toml", "tape = '1 end'\n");
    const std::string check = "ticktape check a.replay.toml --exec 'cat game.csv'";
    here.run(check + " --update; " + check);
    CHECK(here.read("a.trace.csv") == "tick,name\n0,'=1\n1,'-x\n");
    here.run("cp game.csv a.trace.csv; " + check);
}

TEST_CASE("An edit is no formula in a recording, and a program gets it plain") {
    const Workspace here;
    here.write("a.tape", "1 set -3 4 head\n");
    CHECK_THAT(here.run("ticktape convert a.tape a.csv; cat a.csv"), has(",'-3 4 head\n"));
    CHECK_THAT(here.run("ticktape convert a.csv - --to tape"), has("set -3 4 head"));
    here.run(R"(ticktape run a.csv --exec 'cat >given; printf "tick,x\n0,0\n1,0\n"')");
    CHECK_THAT(here.read("given"), has(",-3 4 head\n"));
}

}  // namespace
}  // namespace ticktape::testing
