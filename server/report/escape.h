#ifndef RANKBOUND_SERVER_REPORT_ESCAPE_H_
#define RANKBOUND_SERVER_REPORT_ESCAPE_H_

#include <string>
#include <string_view>

namespace rankbound::server {

// Makes UTF-8 text safe between HTML tags and inside quoted attributes.
inline std::string EscapeHtml(std::string_view text) {
  std::string html;
  for (const char byte : text) {
    if (std::string_view("&<>\"'").find(byte) != std::string_view::npos) {
      html += "&#" + std::to_string(byte) + ";";
    } else {
      html += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
  }
  return html;
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_ESCAPE_H_
