#include "core/table/bytes/xml_sink.h"

#include <expat.h>

#include "core/table/errors.h"

namespace rankbound {
namespace {

std::string_view WithoutPrefix(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (WithoutPrefix(pair[0]) == name) return pair[1];
  }
  return {};
}

XmlSink::XmlSink(const TableLimits& limits, OnOpen on_open, OnClose on_close)
    : limits_(limits),
      on_open_(std::move(on_open)),
      on_close_(std::move(on_close)),
      parser_(XML_ParserCreate(nullptr)) {
  XML_SetUserData(parser_, this);
  XML_SetElementHandler(
      parser_,
      [](void* self, const char* name, const char** attributes) {
        static_cast<XmlSink*>(self)->Open(name, attributes);
      },
      [](void* self, const char* name) { static_cast<XmlSink*>(self)->Shut(WithoutPrefix(name)); });
  XML_SetCharacterDataHandler(parser_, [](void* self, const char* text, int size) {
    static_cast<XmlSink*>(self)->text_.append(text, size);
  });
  XML_SetStartDoctypeDeclHandler(parser_, [](void* self, const char*, const char*, const char*,
                                             int) {
    static_cast<XmlSink*>(self)->StopOn(InvalidArgument("a workbook may not declare a DOCTYPE"));
  });
}

XmlSink::~XmlSink() { XML_ParserFree(parser_); }

void XmlSink::StopOn(const absl::Status& status) {
  if (status.ok() || !status_.ok()) return;
  status_ = status;
  XML_StopParser(parser_, XML_FALSE);
}

void XmlSink::Remember(std::string_view name) {
  // Expat keeps every distinct name for good, outside the memory budget.
  constexpr size_t kMostNames = 4096;
  constexpr size_t kLongestName = 256;
  if (!names_.contains(absl::string_view(name.data(), name.size()))) names_.emplace(name);
  if (names_.size() > kMostNames || name.size() > kLongestName) {
    StopOn(InvalidArgument("the workbook's XML has names that no spreadsheet writes"));
  }
}

void XmlSink::Open(std::string_view name, const char** attributes) {
  constexpr int kMostDepth = 64;
  if (++depth_ > kMostDepth) StopOn(InvalidArgument("the workbook's XML is nested too deeply"));
  Remember(name);
  for (const char** pair = attributes; *pair != nullptr && status_.ok(); pair += 2) Remember(*pair);
  if (status_.ok()) StopOn(on_open_(WithoutPrefix(name), XmlAttributes(attributes)));
  text_.clear();
  bytes_since_tag_ = 0;
}

void XmlSink::Shut(std::string_view name) {
  --depth_;
  if (status_.ok() && on_close_) StopOn(on_close_(name, text_));
  text_.clear();
  bytes_since_tag_ = 0;
}

absl::Status XmlSink::Parse(std::string_view bytes, bool is_last) {
  constexpr size_t kRoomForMarkup = 1 << 20;
  bytes_since_tag_ += bytes.size();
  if (bytes_since_tag_ > limits_.max_cell_bytes + kRoomForMarkup) return CellTooLong(limits_);
  if (XML_Parse(parser_, bytes.data(), static_cast<int>(bytes.size()), is_last) == XML_STATUS_OK ||
      !status_.ok()) {
    return status_;
  }
  return InvalidArgument("the workbook is damaged: {}", XML_ErrorString(XML_GetErrorCode(parser_)));
}

}  // namespace rankbound
