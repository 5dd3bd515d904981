// minicc's own options, and the text of --help. A command line with none of them, as from make,
// never pays for building the parser.
#include "driver/command/flags/long_options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "driver/command/flags/queries.h"
#include "driver/command/flags/reference.h"
#include "driver/pipeline.h"

namespace minicc {

namespace {

constexpr unsigned kMaxThreads = 1024;

constexpr const char* kIntroduction = R"(minicc compiles C and MIR for x86-64 Linux.

Usage: minicc [OPTION]... FILE... [-- ARGUMENT...]

Each FILE is C (.c, .i), MIR (.mir), GNU assembly (.s, .S), something to link
(.o, .a, .so), or - for standard input. @FILE reads more arguments from FILE.

As in gcc:
  -o FILE                     Write to FILE; - is standard output
  -c, -S, -E                  Stop at an object file, assembly, preprocessed C
  -O0, -O1, -O2               How much to optimize; with none, -O1's passes
                              run but signed arithmetic wraps
  -g                          Write debugging information; with no -O, at -O0
  -I DIR, -D NAME[=VALUE], -U NAME, -include FILE, -MD, -std=STANDARD
  -L DIR, -l NAME, -shared, -static, -fPIC, -Wl,ARGUMENT, -fuse-ld=LINKER
  -Wall, -Wextra, -pedantic   Warn of more
  -w, -Werror, -Wno-NAME      Silence warnings, or make them errors
  -fsanitize=undefined        Report undefined behaviour as the program runs
  -fwrapv, -ftrapv            Make signed overflow wrap, or abort
  -fno-tail-dup               Do not duplicate tails
  -fno-modulo-sched           Do not pipeline loops
  -mtune=CPU                  Schedule for CPU, 'native', 'textbook' or a FILE
  -fverbose-asm               Interleave assembly with the source
)";

constexpr const char* kExamples = R"(Examples:
  minicc a.c b.mir c.o -lm -o prog         compile and link
  minicc --run prog.c -- one two           compile and run, with arguments
  minicc -O2 -S -o - prog.c                show the assembly
  minicc --stop-after=select prog.c        show the MIR after one pass
  minicc --remarks=modulo-schedule -c a.c  why each loop was pipelined, or not
  minicc --explore out.html -c prog.c      every pass, in a web page

--list-accepted lists the rest of gcc's flags.
)";

class LongOptions {
 public:
  explicit LongOptions(Invocation& invocation)
      : invocation_(invocation), pipeline_(invocation.pipeline) {
    app_.set_help_flag();
    addGoals();
    addPassSelection();
    addAlgorithms();
    addReports();
    addInvestigations();
    addGeneral();
  }

  bool read(Arguments& next) {
    size_t equals = next.peek().find('=');
    std::string name = next.peek().substr(0, equals);
    const CLI::Option* option = app_.get_option_no_throw(name);
    if (!option) return false;
    // CLI11 takes its words last first, and would not accept "--passes=" as an empty value.
    std::vector<std::string> words = {next.take()};
    if (option->get_items_expected_min() > 0) {
      words = {equals == std::string::npos ? next.takeValueOf(name) : words[0].substr(equals + 1),
               name};
    }
    try {
      app_.parse(words);
    } catch (const CLI::ParseError& error) {
      usageError(error.what());
    }
    return true;
  }

 private:
  using Names = std::vector<std::string>;

  void addGoals() {
    startGroup("What to make");
    addChoice<Output>("--emit", "Stop at this kind of output; MIR goes to standard output",
                      {{"mir", Output::Mir},
                       {"asm", Output::Assembly},
                       {"nasm", Output::Nasm},
                       {"obj", Output::Object}},
                      [this](Output output) {
                        pipeline_.output = output;
                        if (invocation_.goal == Goal::Link) invocation_.goal = Goal::Compile;
                      });
    app_.add_flag_callback(
        "--run", [this] { invocation_.goal = Goal::Run; }, "Compile, link and run the program");
    app_.add_flag_callback(
        "--interpret", [this] { invocation_.goal = Goal::Interpret; },
        "Run the MIR of one file, checking every step");
    app_.add_flag_callback(
        "--simulate", [this] { invocation_.goal = Goal::Simulate; },
        "Run one file's final code on -mtune's machine, and count cycles");
  }

  void addPassSelection() {
    startGroup("Which passes run");
    addAnswer("--list-passes", "List the passes, in order", describePasses);
    addList("--passes", "Run these passes instead of the level's",
            [this]() -> Names& { return pipeline_.onlyPasses.emplace(); });
    addList("--disable-pass", "Leave out these passes",
            [this]() -> Names& { return pipeline_.disabledPasses; });
    app_.add_option("--start-after", pipeline_.startAfter, "Resume MIR that was written after PASS")
        ->type_name("PASS");
    app_.add_option("--stop-after", pipeline_.stopAfter, "Write the MIR after PASS")
        ->type_name("PASS");
    app_.add_flag("--verify-each", pipeline_.passes.verifyEach,
                  "Run the verifier after every pass");
    app_.add_flag("--validate", pipeline_.validate,
                  "Run each function before and after each pass, and compare");
  }

  void addAlgorithms() {
    startGroup("How they work");
    PassOptions& passes = pipeline_.passes;
    addChoice<Allocator>("--regalloc", "The register allocator; global at -O2, else fast",
                         {{"bottom-up", Allocator::BottomUp},
                          {"fast", Allocator::Fast},
                          {"top-down", Allocator::TopDown},
                          {"global", Allocator::Global}},
                         [&passes](Allocator allocator) { passes.allocator = allocator; });
    addNumber("--registers", "Allocate only N registers of each class", 1, UINT8_MAX,
              [&passes](unsigned count) { passes.registerLimit = count; });
    addChoice<Pipeliner>("--pipeliner", "How a modulo schedule is expanded",
                         {{"classic", Pipeliner::Classic},
                          {"peeling", Pipeliner::Peeling},
                          {"validate", Pipeliner::Validate}},
                         [&passes](Pipeliner pipeliner) { passes.pipeliner = pipeliner; });
    app_.add_flag("--pipeline-all", passes.pipelineAll, "Pipeline every loop where that is legal");
    addNumber("--tail-dup-size", "Duplicate tails of up to N instructions", 0, UINT16_MAX,
              [&passes](unsigned size) { passes.tailDupSize = size; });
  }

  void addReports() {
    startGroup("Reports, on standard error");
    addList("--print-after", "Print the MIR after these passes, or 'all'",
            [this]() -> Names& { return pipeline_.printAfter; });
    app_.add_flag("--remarks{all}")
        ->description("Explain each decision; --remarks=PASS,... narrows it")
        ->delimiter(',')
        ->option_text(" ")
        ->each([this](const std::string& pass) { pipeline_.remarks.push_back(pass); });
    app_.add_flag_callback(
        "--trace-regalloc",
        [this] {
          pipeline_.passes.traceAllocation = true;
          pipeline_.remarks.emplace_back("regalloc");
        },
        "Report every choice of the register allocator");
    app_.add_option("--function", pipeline_.onlyFunction,
                    "Narrow dumps, remarks and --explore to one function")
        ->type_name("NAME");
    app_.add_flag("--print-locations", pipeline_.printLocations, "Show source lines in MIR text");
    app_.add_flag("--stats", pipeline_.statistics, "Count what the passes did");
    app_.add_flag("--time-passes", pipeline_.timePasses, "Time each pass");
  }

  void addInvestigations() {
    startGroup("Looking inside");
    app_.add_option("--explore", invocation_.explorerPage,
                    "Also write a web page of what each pass did, and why")
        ->type_name("FILE");
    app_.add_option("--report", invocation_.report,
                    "Also write remarks, counts, loops and spills as JSON")
        ->type_name("FILE");
    app_.add_option("--original", invocation_.original,
                    "Check that a MIR input does what the MIR in FILE does")
        ->type_name("FILE");
    auto setTest = [this](const std::string& command) {
      invocation_.bisectTest = splitWords(command);
      if (invocation_.bisectTest.empty()) usageError("'--bisect' needs a command");
    };
    app_.add_option_function<std::string>("--bisect", setTest,
                                          "Find the pass and function that make COMMAND fail")
        ->type_name("COMMAND");
  }

  void addGeneral() {
    startGroup("General");
    addNumber("--threads", "Use at most N threads; by default one for each core", 1, kMaxThreads,
              [this](unsigned count) { pipeline_.threads = count; });
    addAnswer("--list-accepted", "List every flag, attribute, pragma and built-in",
              describeAccepted);
    addAnswer("--version", "Print the version", versionText);
    addAnswer("--help", "Print this text", [this] {
      std::string groups = CLI::Formatter().make_groups(&app_, CLI::AppFormatMode::Normal);
      // CLI11 shows a flag's default value in a syntax that users cannot type.
      constexpr std::string_view kDefault = "{all}";
      groups.replace(groups.find(kDefault), kDefault.size(), kDefault.size(), ' ');
      return kIntroduction + groups + '\n' + kExamples;
    });
  }

  void startGroup(const char* title) { app_.option_defaults()->group(title); }

  void addAnswer(const char* name, const char* help, const std::function<std::string()>& answer) {
    app_.add_flag_callback(name, [this, answer] { invocation_.answer = answer(); }, help);
  }

  void addList(const char* name, const char* help, const std::function<Names&()>& list) {
    auto add = [list](const Names& passes) {
      std::ranges::remove_copy(passes, std::back_inserter(list()), std::string());
    };
    app_.add_option_function<Names>(name, add, help)->delimiter(',')->option_text("PASS,...");
  }

  void addNumber(const char* name, const char* help, int lowest, int highest,
                 const std::function<void(const int&)>& store) {
    app_.add_option_function(name, store, help)
        ->check(CLI::Range(lowest, highest))
        ->option_text("N");
  }

  template <class Value>
  void addChoice(const char* name, const char* help, const std::map<std::string, Value>& choices,
                 const std::function<void(Value)>& store) {
    Names names;
    for (const auto& choice : choices) names.push_back(choice.first);
    app_.add_option_function<std::string>(
            name, [=](const std::string& chosen) { store(choices.at(chosen)); }, help)
        ->check(CLI::IsMember(names))
        ->option_text(CLI::detail::join(names, "|"));
  }

  CLI::App app_;
  Invocation& invocation_;
  PipelineOptions& pipeline_;
};

}  // namespace

bool readLongOption(Arguments& next, Invocation& invocation) {
  return next.peek().starts_with("--") && LongOptions(invocation).read(next);
}

}  // namespace minicc
