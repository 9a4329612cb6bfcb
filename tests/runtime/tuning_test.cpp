// The runtime library's look-up, and the exported header that must agree with it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <future>
#include <latch>

#include "portune/runtime.hpp"
#include "store/run_file.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sized_run.hpp"

namespace portune::runtime {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// The same 4,000 questions as `answers_of` asks, with the same output.
constexpr const char* questioner = R"(
    #include <stdio.h>
    #include "blur.h"
    int main(void) {
      const char* names[] = {"NVIDIA H100", "AMD Instinct MI250X", "EPYC 9454", "H100 PCIe", "gfx942",
                             "Xeon", "Mali", ""};
      const int rows[] = {1, 4, 9, 30, 500};
      for (int i = 0; i < 4000; ++i) {
        portune_answer answer;
        const portune_blur_configuration* found = portune_blur_lookup_class(
            names[i % 8], i % 3 ? "opencl" : "cuda", i % 7 * 2, rows[i % 5], i / 40 * 3 % 125, &answer);
        if (found) {
          printf("%lld %lld %d %d %s|%s|%s|%s", found->x, found->y, answer.device_match,
                 answer.size_match, answer.device, answer.sizes, answer.options, answer.defines);
        } else {
          puts("none");
        }
      }
      return 0;
    })";

std::string answers_of(const Tuning& tuning) {
  constexpr std::array names = {
      "NVIDIA H100", "AMD Instinct MI250X", "EPYC 9454", "H100 PCIe", "gfx942", "Xeon", "Mali", ""};
  constexpr std::array rows = {1, 4, 9, 30, 500};
  std::string text;
  for (unsigned i = 0; i < 4000; ++i) {
    if (const std::optional<Choice> found =
            tuning.choose(names.at(i % 8), {rows.at(i % 5), i / 40 * 3 % 125},
                          i % 3 != 0 ? "opencl" : "cuda", static_cast<int>(i % 7 * 2))) {
      const portune_answer& answer = found->answer();
      text += fmt::format("{} {} {} {} {}|{}|{}|{}", found->integer("x"), found->integer("y"),
                          answer.device_match, answer.size_match, answer.device, answer.sizes,
                          answer.options, answer.defines);
    } else {
      text += "none\n";
    }
  }
  return text;
}

bool threads_agree(const std::function<std::string()>& ask) {
  constexpr int threads = 4;
  std::latch start(threads);
  std::vector<std::future<std::string>> answers(threads);
  for (auto& answer : answers) {
    answer = std::async(std::launch::async, [&] {
      start.arrive_and_wait();
      return ask();
    });
  }
  const std::string expected = ask();
  return std::ranges::all_of(answers, [&](auto& answer) { return answer.get() == expected; });
}

class Lookups : public ::testing::Test {
 protected:
  std::string write_run(const std::string& name, testing::SizedRun run) {
    store::RunWriter writer(m_folder / name);
    for (const Record& record : run.records()) {
      writer.add(record);
    }
    writer.close();
    return m_folder / name;
  }

  /// Of a T1 file whose best tile is 4 below n = 2,000, and 64 above.
  std::string write_model() {
    testing::SizedRun run({{"n"}, {{{"tile"}}, {"n % tile == 0"}}});
    for (std::int64_t n = 64; n <= 65536; n += 64 + n / 256 * 64) {
      const double large_ms = n < 2000 ? 4.0 : 0.25;
      run.tune(testing::gpu_named("H100"), {n}, {{{1}, 8.0}, {{4}, 1.0}, {{64}, large_ms}});
    }
    for (Record& record : run.records()) {
      if (auto* session = std::get_if<SessionRecord>(&record)) {
        session->files["blur.cl"] = "";
        session->files["blur.json"] = R"({
          "Sizes": [{"Name": "n", "Default": 64}], "ConfigurationSpace": {"TuningParameters": [
            {"Name": "tile", "Type": "int", "Values": [1, 4, 64]}]},
          "KernelSpecification": {"Language": "OpenCL", "KernelName": "blur",
                                  "KernelFile": "blur.cl", "CompilerOptions": ["-w"]}})";
      }
    }
    return train_on(run);
  }

  std::string train_on(const testing::SizedRun& run) {
    const std::string model = m_folder / "model.h5";
    const testing::Finished trained =
        testing::run_portune({"train", write_run("run.h5", run), "--shapes", "-o", model});
    EXPECT_EQ(trained.status, 0) << trained.err;
    return model;
  }

  testing::Finished export_header(const std::string& data, const std::string& name,
                                  std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"export", data, "--format", "header", "-o", m_folder / name});
    return testing::run_portune(options);
  }

  /// The output of the program that `compiler` makes of `sources`, or else the compiler's.
  std::string output_of(const std::string& compiler, const std::string& sources) {
    const testing::Finished finished = testing::run(
        {"sh", "-c",
         fmt::format("cd \"$0\" && {} -Wall -Wextra -pedantic -Wshadow -Wconversion -Werror {} "
                     "-o program && ./program",
                     compiler, sources),
         m_folder.path()});
    return finished.err + finished.out;
  }

  [[nodiscard]] testing::TemporaryFolder& folder() { return m_folder; }

 private:
  testing::TemporaryFolder m_folder;
};

TEST_F(Lookups, TheHeaderAndTheLibraryAgree) {
  const std::string run = write_run("run.h5", testing::random_sized_run(3));
  ASSERT_EQ(export_header(run, "blur.h").status, 0);
  folder().write("main.c", questioner);
  const std::string expected = answers_of(Tuning(run));
  EXPECT_THAT(expected, ::testing::AllOf(HasSubstr(" 0 0 NVIDIA H100|"), HasSubstr(" 1 1 EPYC"),
                                         HasSubstr(" 2 1 |"), HasSubstr(" 3 1 |")));
  EXPECT_TRUE(output_of("gcc -std=c99 -O2 -ffast-math", "main.c") == expected);
}

TEST_F(Lookups, AModelServesTheLibraryAndAHeader) {
  const std::string model = write_model();
  const Tuning tuning(model);
  const auto pick = [&](const char* device, std::int64_t n, int compute_units = 0) {
    const Choice choice = tuning.choose(device, {n}, "opencl", compute_units).value();
    const portune_answer& answer = choice.answer();
    return fmt::format("{} {} {}\n", answer.options, answer.device_match, answer.size_match);
  };
  const std::string expected =
      "-Dtile=4 -w 0 3\n-Dtile=64 -w 0 3\n-Dtile=4 -w 0 3\n-Dtile=1 -w 0 3\n"
      "-Dtile=64 -w 0 4\n-Dtile=64 -w 2 3\n";
  EXPECT_EQ(pick("H100", 192) + pick("H100", 48000) + pick("H100", 48004) + pick("H100", 48001) +
                pick("H100", 1 << 30) + pick("B200", 48000, 148),
            expected);
  // Each number of compute units is a new device, for which the first to ask prepares the model.
  EXPECT_TRUE(threads_agree([&] {
    std::string text;
    for (int units = 1; units < 50; ++units) {
      text += pick("B200", std::int64_t{units} * 100, units);
    }
    return text;
  }));

  ASSERT_EQ(export_header(model, "blur.h").status, 0);
  folder().write("main.c", R"(
      #include <stdio.h>
      #include "blur.h"
      int main(void) {
        const int sizes[] = {192, 48000, 48004, 48001, 1 << 30, 48000};
        for (int i = 0; i < 6; ++i) {
          portune_answer answer;
          if (portune_blur_lookup(i < 5 ? "H100" : "B200", sizes[i], &answer)) {
            printf("%s %d %d\n", answer.options, answer.device_match, answer.size_match);
          }
        }
        return 0;
      })");
  EXPECT_EQ(output_of("gcc -std=c99", "main.c"), expected);
}

TEST_F(Lookups, AModelHeedsTheComputeUnitsOfAChipThatItKnows) {
  DeviceClass large = testing::gpu_named("NVIDIA H100");
  DeviceClass small = testing::gpu_named("NVIDIA A16");
  large.compute_units = 132;
  small.compute_units = 10;
  testing::SizedRun run({{"n"}, {{{"tile"}}}});
  for (std::int64_t n = 64; n <= 65536; n += 64 + n / 256 * 64) {
    run.tune(large, {n}, {{{4}, 1.0}, {{64}, 4.0}}).tune(small, {n}, {{{4}, 4.0}, {{64}, 1.0}});
  }
  const Tuning tuning(train_on(run));
  const auto tile = [&](const char* device, int compute_units) {
    return tuning.choose(device, {3000}, "opencl", compute_units).value().integer("tile");
  };
  EXPECT_EQ(tile("NVIDIA H100", 132), 4);
  EXPECT_EQ(tile("NVIDIA H100 MIG 1g.10gb", 0), 4);
  EXPECT_EQ(tile("NVIDIA H100 MIG 1g.10gb", 14), 64);
}

TEST_F(Lookups, ThreadsShareATuning) {
  const Tuning tuning(write_run("run.h5", testing::random_sized_run(4)));
  EXPECT_TRUE(threads_agree([&] { return answers_of(tuning); }));
}

TEST_F(Lookups, AwkwardTextStaysTextInHeadersThatShareAProgram) {
  const std::string awkward =
      "*/ \"\\ ?\?/ %s \xc3\xa9\x01"
      "7\n#error";
  const std::string very_long(5000, 'w');
  testing::SizedRun run(
      {{"sizes", "N"}, {{{"class"}, {"text"}, {"linux"}, {"real"}, {"on"}, {"_on"}, {"wide"}}}},
      "2d " + awkward);
  run.tune(testing::gpu_named(awkward), {5, 6},
           {{{INT64_MIN, awkward, std::int64_t{1}, 1e-300, true, false, very_long}, 1.0}});
  const std::string data = write_run("awkward.h5", run);
  ASSERT_EQ(export_header(data, "first.h").status, 0);
  ASSERT_EQ(export_header(data, "second.h", {"--prefix", "again"}).status, 0);
  const std::string table = folder().write(
      "table.csv",
      "problem,device,2 x,2-x,time_ms\na b,GPU,1,2.5,1\na-b,GPU,3,4,1\nbroken,GPU,1,1,\n");
  EXPECT_THAT(export_header(table, "third.h").err, HasSubstr("broken: it has no valid result"));
  ASSERT_EQ(export_header(folder().write("bare/CPU.csv", "time_ms\n1\n"), "fourth.h").status, 0);

  const std::string includes =
      "#define N 6\n#include \"first.h\"\n#include \"second.h\"\n"
      "#include \"third.h\"\n#include \"fourth.h\"\n#include \"first.h\"\n"
      "#include <portune/runtime.h>\n";
  folder().write("unused.c", includes);
  folder().write("main.c", includes + R"(
      #include <stdio.h>
      int main(void) {
        portune_answer answer;
        const again_2d_s_7_error_configuration* found = again_2d_s_7_error_lookup(
            portune_2d_s_7_error_lookup("", 5, N, NULL)->text, 5, N, &answer);
        printf("%d %s %lld %lld %g %d %d %s ", answer.device_match, answer.device, found->class_,
               found->linux_, found->real, found->on, found->on_2, found->wide);
        printf("%g %lld %s", portune_a_b_lookup("GPU", NULL)->p_2_x_2,
               portune_a_b_2_lookup("GPU", NULL)->p_2_x, portune_bare_lookup("", NULL) ? "yes" : "no");
        return 0;
      })" + '\n');
  const std::string sources =
      fmt::format("-I{} -I{} main.c unused.c", testing::source_path("runtime/include").string(),
                  testing::source_path("core/include").string());
  for (const char* compiler :
       {"gcc -std=c99", "clang -std=gnu17", "g++ -std=c++20 -x c++", "clang++ -std=c++11 -x c++"}) {
    EXPECT_EQ(output_of(compiler, sources),
              fmt::format("0 {} {} 1 1e-300 1 0 {} 2.5 3 yes", awkward, INT64_MIN, very_long))
        << compiler;
  }
}

TEST_F(Lookups, APipelinesHeaderHasTheCompilerOptionsOfEachLaunch) {
  testing::SizedRun run({{"n"}, {{{"tile"}}}});
  run.tune(testing::gpu_named("H100"), {64}, {{{4}, 1.0}});
  for (Record& record : run.records()) {
    if (auto* session = std::get_if<SessionRecord>(&record)) {
      session->files["blur.cl"] = "";
      session->files["blur.json"] = R"({
        "Sizes": [{"Name": "n", "Default": 64}], "ConfigurationSpace": {"TuningParameters": [
          {"Name": "tile", "Type": "int", "Values": [4]}]},
        "KernelSpecification": {
          "Language": "OpenCL", "KernelFile": "blur.cl", "CompilerOptions": ["-w"], "Launches": [
            {"KernelName": "rows"},
            {"KernelName": "columns", "CompilerOptions": ["-Dgroup=tile"]}]}})";
    }
  }
  EXPECT_THAT(export_header(write_run("run.h5", run), "blur.h").err,
              HasSubstr("launches differ in their compiler options"));
  folder().write("main.c", R"(
      #include <stdio.h>
      #include "blur.h"
      int main(void) {
        printf("%s|%s|%d", portune_blur_launch_options(0, NULL),
               portune_blur_launch_options(1, "cuda"), portune_blur_launch_options(2, NULL) == NULL);
        return 0;
      })"
                           "\n");
  for (const char* compiler : {"gcc -std=c99", "g++ -std=c++11 -x c++"}) {
    EXPECT_EQ(output_of(compiler, "main.c"), "-w|-Dgroup=tile|1") << compiler;
  }
}

TEST_F(Lookups, ExportWritesNoHeaderWithoutAValidResultOrUnderABadPrefix) {
  const std::string failed = folder().write("failed.csv", "x,time_ms,status\n1,,timeout\n");
  EXPECT_EQ(export_header(failed, "tuned.h").status, 1);
  const std::string valid = folder().write("valid.csv", "x,time_ms\n1,1\n");
  EXPECT_THAT(export_header(valid, "tuned.h", {"--prefix", "a b"}).err,
              HasSubstr("--prefix 'a b'"));
  EXPECT_FALSE(std::filesystem::exists(folder() / "tuned.h"));
}

TEST_F(Lookups, AChoiceHasTypedValuesAndOutlivesItsTuning) {
  const std::string table =
      folder().write("A100.csv", "x,on,scale,kind,time_ms\n8,True,0.5,row,1\n");
  const Choice choice = *Tuning(table).choose("A100");
  EXPECT_STREQ(choice.answer().options, "-Dx=8 -Don=1 -Dscale=0.5 -Dkind=row");
  EXPECT_EQ(choice.integer("on"), 1);
  EXPECT_EQ(choice.real("x") * choice.real("scale"), 4);
  EXPECT_EQ(choice.text("kind") + choice.text("x"), "row8");
  EXPECT_THAT([&] { return choice.integer("scale"); },
              ThrowsMessage<Error>(HasSubstr("no integer")));
  EXPECT_THAT([&] { return choice.real("kind"); }, ThrowsMessage<Error>(HasSubstr("no number")));
  EXPECT_THAT([&] { return choice.text("y"); },
              ThrowsMessage<Error>(HasSubstr("only: x, on, scale")));
}

TEST_F(Lookups, TheLibrarySaysWhyItHasNoAnswer) {
  testing::SizedRun run({{"n", "m"}, {.parameters = {{"x"}}, .conditions = {"n % x == 0"}}});
  run.tune(testing::gpu_named("H100"), {8, 8}, {{{std::int64_t{4}}, 1.0}});
  const std::string path = write_run("run.h5", run);
  const Tuning tuning(path, "blur");
  EXPECT_FALSE(tuning.choose("H100", {7, 8}));
  EXPECT_THAT(portune_last_error(), HasSubstr("breaks a condition"));
  EXPECT_THAT([&] { return tuning.choose("H100", {8}); },
              ThrowsMessage<Error>(HasSubstr("blur takes the sizes (n, m), but was given 1")));
  EXPECT_THAT([&] { return Tuning(path, "sobel"); },
              ThrowsMessage<Error>(HasSubstr("no valid result for 'sobel', only for:\n  blur")));
  const portune_configuration* configuration = nullptr;
  EXPECT_EQ(portune_tuning_choose(nullptr, "", "", 0, 0, nullptr, &configuration, nullptr),
            PORTUNE_BAD_INPUT);
}

}  // namespace
}  // namespace portune::runtime
