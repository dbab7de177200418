#include "core/table/formats/json_parser.h"

#include <numeric>

#include "core/base/parallel.h"
#include "core/table/errors.h"
#include "core/table/formats/json_row.h"
#include "core/table/formats/json_splitter.h"
#include "core/table/formats/lines.h"
#include "core/table/read_context.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

constexpr size_t kJsonBatchBytes = 768 << 10;
constexpr size_t kJsonPieceCells = 16 << 10;
constexpr size_t kJsonPieces = 16;
// The parser's index and buffers, for each byte of a row.
constexpr size_t kJsonBytesPerByte = 12;

absl::Status NotOneObjectARow() {
  return InvalidArgument(
      "the JSON is one large object, not one object a row; write JSON Lines or an array of rows, "
      "as pandas does with to_json(orient=\"records\")");
}

class JsonParser : public ByteSink {
 public:
  JsonParser(int64_t first_line, ReadContext& context)
      : context_(context),
        charge_(context.work, "parsing the table"),
        splitter_(first_line, context.limits) {}

  absl::Status Start(const TextSample& text) {
    RB_RETURN_IF_ERROR(charge_.Cover(text.text.size() * kJsonBytesPerByte));
    std::vector<JsonRecord> records;
    JsonSplitter splitter(text.first_line, context_.limits);
    RB_RETURN_IF_ERROR(splitter.Scan(text.text, records));
    if (text.is_whole) RB_RETURN_IF_ERROR(splitter.Finish());
    if (records.empty()) {
      return text.is_whole ? InvalidArgument("the table has no rows") : NotOneObjectARow();
    }
    records.resize(std::min(records.size(), kProfiledRows));

    const MissingValues missing(context_.options.missing_values);
    TableSample sample;
    std::vector<std::string> names;
    JsonRowReader reader(context_.limits);
    bool has_plain_key = false;
    const auto profile = [&](std::string_view name, std::string_view cell) {
      const auto [entry, is_new] = fields_.try_emplace(Key(name), names.size());
      if (is_new) {
        names.push_back(Composed(Trim(name)));
        sample.profiles.emplace_back();
        has_plain_key |= name.find('.') == std::string_view::npos;
      }
      sample.profiles[entry->second].Add(cell, missing);
      return std::ssize(names) > context_.limits.max_columns ? TooManyColumns(context_.limits)
                                                             : absl::OkStatus();
    };
    for (const auto& [begin, end, line] : records) {
      const absl::Status status = reader.Read(text.text.substr(begin, end - begin), profile);
      if (records.size() == 1 && !names.empty() && !has_plain_key) return NotOneObjectARow();
      RB_RETURN_IF_ERROR(AtLine(line, status));
    }
    if (names.empty()) return InvalidArgument("the rows of JSON have no keys");
    sample.fields.resize(names.size());
    std::iota(sample.fields.begin(), sample.fields.end(), 0);
    sample.header = Header(std::move(names));
    context_.options.decimal = DecimalMark::kPoint;
    return context_.builder.Start(sample, context_.options);
  }

  absl::Status Write(std::string_view bytes) override {
    RB_RETURN_IF_ERROR(charge_.Cover((pending_.size() + bytes.size()) * kJsonBytesPerByte));
    pending_ += bytes;
    return pending_.size() < kJsonBatchBytes ? absl::OkStatus() : ParsePending();
  }

  absl::Status Close() override {
    RB_RETURN_IF_ERROR(ParsePending());
    if (!late_key_.empty()) {
      context_.builder.Warn(fmt::format(
          "The key {} is not read, because the first rows lack it. Give it in the first row, as "
          "null if need be.",
          Quoted(late_key_)));
    }
    return splitter_.Finish();
  }

 private:
  static absl::string_view Key(std::string_view name) { return {name.data(), name.size()}; }

  absl::Status ParsePending() {
    std::vector<JsonRecord> records;
    const absl::Status scanned = splitter_.Scan(pending_, records);
    // Pieces are counted in cells, because a short row may stand for many empty ones.
    const size_t rows = 1 + kJsonPieceCells / (1 + fields_.size());
    const size_t most_pieces = std::min(kJsonPieces, rows + 1);
    RB_ASSIGN_OR_RETURN(
        const Work::Lease lease,
        context_.work.Borrow(static_cast<int64_t>(std::min(most_pieces, records.size()) *
                                                  fields_.size() * sizeof(Block::Cells)),
                             "parsing the table"));
    for (std::span<const JsonRecord> rest = records; !rest.empty();) {
      const std::span<const JsonRecord> round =
          rest.first(std::min(rest.size(), rows * most_pieces));
      rest = rest.subspan(round.size());
      const size_t pieces = (round.size() + rows - 1) / rows;
      while (blocks_.size() < pieces) blocks_.emplace_back(context_.builder.plan());
      std::vector<std::string> late_keys(pieces);
      ParallelRanges(round.size(), rows, [&](size_t begin, size_t end) {
        ParsePiece(round.subspan(begin, end - begin), blocks_[begin / rows],
                   late_keys[begin / rows]);
      });
      RB_RETURN_IF_ERROR(context_.builder.Append(std::span(blocks_).first(pieces)));
      for (const std::string& key : late_keys) {
        if (late_key_.empty()) late_key_ = key;
      }
    }
    pending_.erase(0, splitter_.Forget());
    return scanned;
  }

  void ParsePiece(std::span<const JsonRecord> records, Block& block, std::string& late_key) const {
    block.Reset();
    JsonRowReader reader(context_.limits);
    std::vector<std::string_view> cells;
    const auto place = [&](std::string_view name, std::string_view cell) {
      if (const auto field = fields_.find(Key(name)); field == fields_.end()) {
        if (late_key.empty()) late_key = name;
      } else if (std::exchange(cells[field->second], cell).data() != nullptr) {
        return InvalidArgument("the key {} occurs twice in the row", Quoted(name));
      }
      return absl::OkStatus();
    };
    for (const auto& [begin, end, line] : records) {
      cells.assign(fields_.size() + 1, {});
      const absl::Status status =
          reader.Read(std::string_view(pending_).substr(begin, end - begin), place);
      if (!(status.ok() ? block.AddRow(cells, line) : block.Fail(line, status))) return;
    }
  }

  ReadContext& context_;
  MemoryCharge charge_;
  JsonSplitter splitter_;
  absl::flat_hash_map<std::string, size_t> fields_;
  std::string pending_;
  std::vector<Block> blocks_;
  std::string late_key_;
};

}  // namespace

bool LooksLikeJson(std::string_view text) {
  for (text = Trim(text); !text.empty() && StartsJsonComment(text.front()); text = Trim(text)) {
    EatLine(text);
  }
  if (text.starts_with('[')) {
    text = Trim(text.substr(1));
    return text.starts_with('{') || text.starts_with('[') || text == "]";
  }
  if (!text.starts_with('{')) return false;
  text = Trim(text.substr(1));
  return text.starts_with('"') || text.starts_with('\'') || text.starts_with('}');
}

absl::StatusOr<ByteSinkPtr> MakeJsonParser(const TextSample& sample, ReadContext& context) {
  auto parser = std::make_unique<JsonParser>(sample.first_line, context);
  RB_RETURN_IF_ERROR(parser->Start(sample));
  return parser;
}

}  // namespace rankbound
