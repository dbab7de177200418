#include "server/http/router.h"

#include <functional>

#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "server/app/metrics/scrape.h"
#include "server/web/assets.h"

namespace rankbound::server {
namespace {

bool MatchPath(std::string_view pattern, std::string_view path, std::string& id) {
  const size_t star = pattern.find('*');
  id.clear();
  if (star == std::string_view::npos) return path == pattern;
  const std::string_view suffix = pattern.substr(star + 1);
  if (path.size() < pattern.size() || !path.starts_with(pattern.substr(0, star)) ||
      !path.ends_with(suffix)) {
    return false;
  }
  id = path.substr(star, path.size() - star - suffix.size());
  return id.find_first_of("/:") == std::string::npos;
}

}  // namespace

Router::Router(Application& application) : application_(application) {
  AddApiRoutes(*this);
  AddOperatorRoutes(*this);
}

absl::StatusOr<const Route*> Router::Match(std::string_view verb, std::string_view path,
                                           std::string& id) const {
  std::vector<std::string> other_verbs;
  for (const Route& route : routes_) {
    const std::string_view pattern = route.pattern;
    const size_t space = pattern.find(' ');
    if (!MatchPath(pattern.substr(space + 1), path, id)) continue;
    if (pattern.substr(0, space) == (verb == "HEAD" ? "GET" : verb)) return &route;
    other_verbs.emplace_back(pattern.substr(0, space));
  }
  if (other_verbs.empty()) {
    return Error(absl::StatusCode::kNotFound, "there is no route {}", Quoted(path));
  }
  return Error(absl::StatusCode::kNotFound, "{} takes {}, not {}", Quoted(path),
               absl::StrJoin(other_verbs, " or "), Quoted(verb));
}

void AddOperatorRoutes(Router& router) {
  Application& application = router.application();
  router.Add("GET /healthz", "",
             [](HttpRequest&, Work&) { return HttpResponse::Json(R"({"status":"alive"})"); });
  router.Add("GET /readyz", "", [&](HttpRequest&, Work&) -> absl::StatusOr<HttpResponse> {
    if (application.draining()) return absl::UnavailableError("the server is shutting down");
    RB_RETURN_IF_ERROR(application.CheckStoreAnswers());
    return HttpResponse::Json(R"({"status":"ready"})");
  });
  router.Add(
      "GET /metrics", kScrapeMethod, [&](HttpRequest&, Work&) -> absl::StatusOr<HttpResponse> {
        return HttpResponse{.content_type = "text/plain; version=0.0.4; charset=utf-8",
                            .next_piece = std::bind_front(&Scrape::NextPiece, Scrape(application))};
      });
  // The page holds no data of its own: it asks for a token, and calls the routes above.
  for (const WebAsset& asset : WebAssets()) {
    router.Add("GET " + std::string(asset.path), "", [&asset](HttpRequest&, Work&) {
      return HttpResponse{.content_type = std::string(asset.content_type),
                          .body = std::string(asset.bytes)};
    });
  }
}

}  // namespace rankbound::server
