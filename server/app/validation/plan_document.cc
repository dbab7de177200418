#include "server/app/validation/plan_document.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/base/rounding.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

constexpr size_t kMostPlanValues = 50'000;
constexpr size_t kDeepestPlan = 16;

// The parser can be stopped only by an exception.
class PlanPastLimit : public YAML::Exception {
 public:
  using YAML::Exception::Exception;
};

// Follows the parser without building anything, and measures the document as if each alias were
// written out.
class PlanGauge : public YAML::EventHandler {
 public:
  const YAML::Mark& document_start() const { return document_start_; }

  void OnDocumentStart(const YAML::Mark& mark) override { document_start_ = mark; }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { AddLeaf(mark, anchor, 0); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    AddLeaf(mark, anchor, value.size());
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto named = anchored_.find(anchor);
    if (named == anchored_.end()) throw PlanPastLimit(mark, "an alias stands inside its own value");
    Add(mark, named->second);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(mark, anchor);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct Size {
    size_t values = 0;
    size_t bytes = 0;
  };
  struct OpenValue {
    YAML::anchor_t anchor;
    Size before;
  };

  void Add(const YAML::Mark& mark, Size size) {
    total_.values += size.values;
    total_.bytes += size.bytes;
    if (total_.values <= kMostPlanValues && total_.bytes <= kMostPlanBytes) return;
    throw PlanPastLimit(
        mark, fmt::format("a plan may have {} values and 1 MiB of text, with every alias written "
                          "out, and this one has more",
                          WithCommas(kMostPlanValues)));
  }

  void AddLeaf(const YAML::Mark& mark, YAML::anchor_t anchor, size_t bytes) {
    Open(mark, anchor);
    Add(mark, {.bytes = bytes});
    Close();
  }

  void Open(const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() == kDeepestPlan)
      throw PlanPastLimit(mark, fmt::format("values may be nested {} deep at most", kDeepestPlan));
    open_.push_back({anchor, total_});
    Add(mark, {.values = 1});
  }

  void Close() {
    const auto [anchor, before] = open_.back();
    open_.pop_back();
    if (anchor != YAML::NullAnchor)
      anchored_[anchor] = {total_.values - before.values, total_.bytes - before.bytes};
  }

  YAML::Mark document_start_;
  Size total_;
  std::vector<OpenValue> open_;
  std::map<YAML::anchor_t, Size> anchored_;
};

// The last line, up to that of a syntax error, whose indentation has a tab. JSON allows tabs.
std::optional<int> LineIndentedByTab(const std::string& text, int error_line) {
  if (text.find_first_not_of(" \t\r\n") == text.find('{')) return std::nullopt;
  std::optional<int> found;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (++number > error_line) break;
    const size_t start = line.find_first_not_of(" \t\r");
    if (start != absl::string_view::npos && line[start] != '#' && line.find('\t') < start)
      found = number;
  }
  return found;
}

// yaml-cpp never gets past a comma outside brackets. It reports one empty document after another.
absl::Status CheckIsOneSmallDocument(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  PlanGauge gauge;
  if (!parser.HandleNextDocument(gauge)) return InvalidArgument("the plan is empty");
  if (!parser.HandleNextDocument(gauge)) return absl::OkStatus();
  return InvalidArgument(
      "line {} of the plan: a plan is one YAML or JSON document, but something more starts here, "
      "such as a stray comma or a second document",
      gauge.document_start().line + 1);
}

}  // namespace

absl::StatusOr<YAML::Node> LoadPlanDocument(const std::string& text) {
  if (text.size() > kMostPlanBytes)
    return InvalidArgument("the plan is over 1 MiB; is it the right file?");
  try {
    RB_RETURN_IF_ERROR(CheckIsOneSmallDocument(text));
    return YAML::Load(text);
  } catch (const PlanPastLimit& error) {
    return InvalidArgument("line {} of the plan: {}", error.mark.line + 1, error.msg);
  } catch (const YAML::Exception& error) {
    if (const std::optional<int> line = LineIndentedByTab(text, error.mark.line + 1)) {
      return InvalidArgument(
          "line {} of the plan is indented with a tab, which YAML does not allow; use spaces",
          *line);
    }
    return InvalidArgument("line {} of the plan is neither YAML nor JSON: {}", error.mark.line + 1,
                           Quoted(error.msg));
  }
}

}  // namespace rankbound::server
