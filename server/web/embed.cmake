# Writes `output`, a source file that defines WebAssets() with the files of page/.
function(rankbound_embed_page output)
  set(type_html "text/html")
  set(type_css "text/css")
  set(type_js "text/javascript")
  file(GLOB files CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    string(REGEX REPLACE ".*\\." "" extension ${name})
    string(REPLACE "index.html" "" name ${name})
    file(READ ${file} text)
    string(APPEND entries
      "{\"/${name}\", \"${type_${extension}}; charset=utf-8\", R\"asset(${text})asset\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "server/web/assets.h"

std::span<const rankbound::server::WebAsset> rankbound::server::WebAssets() {
  static constexpr WebAsset kAssets[] = {@entries@};
  return kAssets;
}
]])
endfunction()
