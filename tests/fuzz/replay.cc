// Runs a fuzz target without libFuzzer, on every file of a directory and on seeded mutations of
// them. An input that takes too long or too much memory ends the program.
//
// usage: TARGET DIRECTORY [MUTATIONS_A_FILE [SEED]]

#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <string_view>

#include "core/base/random.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace {

// Both are far above what a sound input needs, even in a slow or sanitized build.
constexpr unsigned kMostSeconds = 120;
constexpr int64_t kMostKibibytes = 2 << 20;

// What means something to one of the parsers.
constexpr auto kTokens = std::to_array<std::string_view>(
    {",",    ":",   "\n",  "\r",   "\t",           "\"",     "'", "\\",    "[", "]", "{",  "}",
     "- ",   "? ",  "&a ", "*a",   "!!",           "|",      "#", "---\n", "%", "=", "..", "null",
     "true", "nan", "inf", "\xff", "\xef\xbb\xbf", "\\ud800"});
constexpr auto kNumbers = std::to_array<std::string_view>(
    {"-1", "0", "1", "0.999999999999", "1e308", "1e-320", "2147483647", "9223372036854775807"});

std::string Mutated(std::string bytes, rankbound::Random& random) {
  const auto below = [&](size_t end) { return static_cast<size_t>(random.Uniform() * end); };
  for (size_t edits = 1 + below(3); edits > 0 && !bytes.empty(); --edits) {
    const size_t at = below(bytes.size());
    const std::string piece = bytes.substr(below(bytes.size()), 1 + below(40));
    const std::string_view token = kTokens[below(kTokens.size())];
    const size_t number = bytes.find_first_of("0123456789", at);
    switch (below(7)) {
      case 0:
        bytes[at] = static_cast<char>(below(256));
        break;
      case 1:
        bytes.erase(at, piece.size());
        break;
      case 2:
        bytes.resize(at);
        break;
      case 3:
        bytes.insert(at, token);
        break;
      case 4:
        for (size_t copies = 1 + below(200); copies > 0; --copies) bytes.insert(at, piece);
        break;
      default:
        // This mostly keeps the syntax, and so reaches what lies behind the parser.
        if (number == std::string::npos) break;
        bytes.replace(number, bytes.find_first_not_of("0123456789.", number) - number,
                      kNumbers[below(kNumbers.size())]);
    }
  }
  return bytes;
}

// A signal can stop a parser that never returns.
std::string name_of_input;
std::atomic<unsigned> seconds_of_input = 0;

void FailWith(std::string_view cause) {
  for (const std::string_view text : {std::string_view(name_of_input), cause}) {
    if (write(STDERR_FILENO, text.data(), text.size()) < 0) break;
  }
  _exit(1);
}

void CheckLimits(int /*signal*/) {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  if (usage.ru_maxrss > kMostKibibytes) FailWith(" takes too much memory\n");
  if (++seconds_of_input > kMostSeconds) FailWith(" takes too long\n");
  alarm(1);
}

void Run(const std::string& name, const std::string& bytes) {
  alarm(0);
  name_of_input = name;
  seconds_of_input = 0;
  alarm(1);
  LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const int mutations = argc > 2 ? std::atoi(argv[2]) : 20;
  std::signal(SIGALRM, CheckLimits);
  for (const int fault : {SIGABRT, SIGSEGV, SIGFPE})
    std::signal(fault, [](int) { FailWith(" fails\n"); });
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
    std::ifstream file(entry.path(), std::ios::binary);
    files[entry.path().filename()].assign(std::istreambuf_iterator<char>(file), {});
  }
  for (const auto& [name, bytes] : files) {
    Run(name, bytes);
    rankbound::Random random(argc > 3 ? std::atoi(argv[3]) : 1);
    for (int number = 1; number <= mutations; ++number)
      Run("mutation " + std::to_string(number) + " of " + name, Mutated(bytes, random));
  }
  CheckLimits(SIGALRM);
  return files.empty() ? 1 : 0;
}
