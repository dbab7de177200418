#ifndef RANKBOUND_SERVER_WEB_ASSETS_H_
#define RANKBOUND_SERVER_WEB_ASSETS_H_

#include <span>
#include <string_view>

namespace rankbound::server {

struct WebAsset {
  std::string_view path;
  std::string_view content_type;
  std::string_view bytes;
};

// The files of server/web/page, which the build embeds in the program.
std::span<const WebAsset> WebAssets();

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_WEB_ASSETS_H_
