#ifndef RANKBOUND_CORE_TABLE_BYTES_XML_SINK_H_
#define RANKBOUND_CORE_TABLE_BYTES_XML_SINK_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "core/table/bytes/byte_sink.h"
#include "core/table/limits.h"

struct XML_ParserStruct;

namespace rankbound {

class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}
  // Empty if absent.
  std::string_view operator[](std::string_view name) const;

 private:
  const char** pairs_;
};

// Reports the elements of an XML document as they pass. Names come without their prefixes.
// Entities, deep nesting and long tags or texts are refused.
class XmlSink : public ByteSink {
 public:
  using OnOpen = std::function<absl::Status(std::string_view name, const XmlAttributes&)>;
  // `text` is what stands between the previous tag and this closing one.
  using OnClose = std::function<absl::Status(std::string_view name, std::string_view text)>;

  XmlSink(const TableLimits& limits, OnOpen on_open, OnClose on_close = nullptr);
  ~XmlSink() override;

  absl::Status Write(std::string_view bytes) override { return Parse(bytes, false); }
  absl::Status Close() override { return Parse({}, true); }

 private:
  absl::Status Parse(std::string_view bytes, bool is_last);
  void Remember(std::string_view name);
  void Open(std::string_view name, const char** attributes);
  void Shut(std::string_view name);
  void StopOn(const absl::Status& status);

  const TableLimits& limits_;
  OnOpen on_open_;
  OnClose on_close_;
  XML_ParserStruct* parser_;
  absl::Status status_;
  std::string text_;
  absl::flat_hash_set<std::string> names_;
  int depth_ = 0;
  size_t bytes_since_tag_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_XML_SINK_H_
