#include <fmt/core.h>
#include <gmock/gmock.h>

#include "store/run_file.hpp"
#include "tests/cli/browser.hpp"
#include "tests/support/sample_night.hpp"
#include "tests/support/sample_run.hpp"

namespace portune {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using testing::Finished;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::read_file;
using testing::SampleEntry;

class Report : public ::testing::Test {
 protected:
  fs::path night(const std::string& name, int day, const std::vector<SampleEntry>& entries = {{}}) {
    store::RunWriter writer(folder / name);
    writer.replace(testing::sample_night(day, entries));
    writer.close();
    return folder / name;
  }

  static Finished report(std::vector<std::string> inputs, const fs::path& output) {
    inputs.insert(inputs.begin(), {"report", "-o", output});
    return testing::run_portune(inputs);
  }

  testing::TemporaryFolder folder;
  fs::path page = folder / "report.html";
};

TEST_F(Report, WorksInABrowserAndKeepsHostileNamesAsText) {
  const std::string hostile = "</title></svg>'><img src=x onerror=alert(1)><script>&lt;";
  const std::string quoted = hostile + "\" onclick=\"";
  const auto entries = [&](double time_ms, const std::string& driver) {
    return std::vector<SampleEntry>{{quoted, quoted, time_ms, driver},
                                    {quoted, std::string(300, 'W')}};
  };
  std::string table =
      fmt::format("{0},time_ms,status,reason\n{0},1,ok,\nbroken,,compile_failed,{0}\n", hostile);
  for (int time_ms = 2; time_ms <= 10; ++time_ms) {
    table += fmt::format("value {0},{0},ok,\n", time_ms);
  }
  store::RunWriter jobs(folder / "jobs.h5");
  jobs.add(ProblemRecord{.name = quoted, .parameters = {"X", "Y"}, .sizes = {{quoted, 1}}});
  jobs.add(DeviceRecord{{.model = quoted + std::string(300, 'W')}});
  jobs.add(testing::split_job(1, 11));
  jobs.close();
  ASSERT_EQ(report({folder / "jobs.h5", night("2.h5", 2, entries(12, quoted)),
                    night("1.h5", 1, entries(10, "1.0")), folder.write("table.csv", table)},
                   page)
                .status,
            0);

  std::optional<testing::Browser> browser;
  try {
    browser.emplace();
  } catch (const std::runtime_error& error) {
    GTEST_SKIP() << "no working Chromium; set PORTUNE_BROWSER to one. " << error.what();
  }
  browser->open(page);
  browser->evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)");

  const nlohmann::json sections = browser->evaluate(
      "[...document.querySelectorAll('nav a')].map(link => document.querySelector(link.hash))"
      "    .map(section => [section.id, section.innerText])");
  std::vector<std::string> ids;
  for (const nlohmann::json& section : sections) {
    ids.push_back(section.at(0));
    EXPECT_THAT(section.at(1).get<std::string>(), HasSubstr(hostile)) << ids.back();
  }
  EXPECT_THAT(ids, ElementsAre("summary", "winners", "portability", "splits", "scaling", "trends",
                               "convergence", "parameters", "failures", "device-use", "setup"));
  EXPECT_EQ(browser->evaluate("document.querySelectorAll('img, script, [onclick]').length"), 0);
  EXPECT_EQ(browser->evaluate("document.querySelector('#trends .plot .label').textContent"),
            "+20.0%");

  browser->resize(1200);
  EXPECT_EQ(browser->evaluate("[document.documentElement, ...document.querySelectorAll('.scroll')]"
                              "    .filter(box => box.scrollWidth > box.clientWidth).length"),
            0);
  browser->resize(360);
  EXPECT_LE(browser->evaluate("document.documentElement.scrollWidth"), 360);
  EXPECT_GT(browser->evaluate("document.querySelector('.plot').getBoundingClientRect().width"),
            200);

  const std::string background = "getComputedStyle(document.body).backgroundColor";
  const nlohmann::json light = browser->evaluate(background);
  browser->prefer_dark();
  EXPECT_NE(browser->evaluate(background), light);

  EXPECT_THAT(browser->requests(), ElementsAre(EndsWith("/report.html")));
  EXPECT_THAT(browser->complaints(), IsEmpty());
  browser->close();
}

TEST_F(Report, IsTheSameForNightsInAnyOrder) {
  const fs::path first = night("b.h5", 1);
  const fs::path second = night("a.h5", 2, {{.time_ms = 12}});
  ASSERT_EQ(report({first, second}, page).status, 0);
  const std::string in_order = read_file(page);

  ASSERT_EQ(report({second, first, second}, page).status, 0);

  EXPECT_THAT(in_order, HasSubstr("Regression:"));
  EXPECT_EQ(read_file(page), in_order);
}

TEST_F(Report, OverwritesNeitherAnInputNorResults) {
  const fs::path table = folder.write("table.csv", "x,time_ms\n1,2\n");
  fs::create_symlink(table, folder / "link.html");

  for (const fs::path& output :
       {table, folder / "link.html", night("other.h5", 2), night("results.html", 3)}) {
    const std::string before = read_file(output);
    const Finished finished = report({night("run.h5", 1), table}, output);

    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr("would overwrite"));
    EXPECT_EQ(read_file(output), before);
  }
}

TEST_F(Report, KeepsTheOldPageIfAnInputIsBad) {
  folder.write("report.html", "old");

  EXPECT_EQ(report({night("run.h5", 1), folder.write("bad.csv", "nothing")}, page).status, 2);
  EXPECT_EQ(read_file(page), "old");
}

TEST_F(Report, AsksForAnOutput) {
  const Finished finished = testing::run_portune({"report", night("run.h5", 1)});

  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("-o report.html"));
}

}  // namespace
}  // namespace portune
