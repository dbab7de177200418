#include "core/table/formats/text_format.h"

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "absl/container/flat_hash_set.h"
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
constexpr size_t kRowsWithKeyOrder = 200;
// The parser's index and buffers, for each byte of a row.
constexpr size_t kJsonBytesPerByte = 12;

absl::Status NotOneObjectARow() {
  return InvalidArgument(
      "the JSON is one large object, not one object a row; write JSON Lines or an array of rows, "
      "as pandas does with to_json(orient=\"records\")");
}

// The keys that some rows had, of those that the first rows lack.
struct LaterKeys {
  absl::flat_hash_set<size_t> expected;  // By field.
  absl::flat_hash_set<std::string> unread;
};

// Finds the keys under which the rows have a classifier's two probabilities, as a list or as
// Spark ML's vector. Such a key then stands for the second of them.
class ProbabilityPairs {
 public:
  // The cells of a row come in the order of its text.
  void Add(std::string_view name, std::string_view cell, size_t field) {
    if (name.ends_with(".1")) first_ = ParseNumber(cell).value_or(NAN);
    if (!name.ends_with(".2") && !name.ends_with(".3")) return;
    std::string_view key = name.substr(0, name.size() - 2);
    if (key.ends_with(".values")) key = key.substr(0, key.rfind('.'));
    std::optional<size_t>& second = seconds_.try_emplace(std::string(key), field).first->second;
    if (second != field || !name.ends_with('2') ||
        !AreTwoProbabilities(first_, ParseNumber(cell).value_or(NAN)))
      second.reset();
  }

  // A row that has null for its pair has made an empty column of the key.
  void AddAliases(TableSample& sample) const {
    const auto has_values = [&](size_t index) {
      return sample.profiles[index].numbers + sample.profiles[index].words > 0;
    };
    for (const auto& [key, second] : seconds_) {
      if (!second) continue;
      if (!sample.header.Has(key) || !has_values(sample.header.Find(key).value_or(*second)))
        sample.header.AddAlias(key, *second);
    }
  }

 private:
  double first_ = NAN;
  std::map<std::string, std::optional<size_t>> seconds_;
};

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
    const bool has_more_rows = !text.is_whole || records.size() > kProfiledRows;
    records.resize(std::min(records.size(), kProfiledRows));

    const MissingValues missing(context_.options.missing_values);
    TableSample sample{.columns_come_from_rows = true};
    std::vector<std::string> names;
    JsonRowReader reader(context_.limits);
    bool has_plain_key = false;
    KeyOrders orders;
    ProbabilityPairs pairs;
    std::vector<uint32_t> order;
    const auto profile = [&](std::string_view name, std::string_view cell) {
      const auto [entry, is_new] = fields_.try_emplace(Key(name), names.size());
      if (is_new) {
        names.push_back(Composed(Trim(name)));
        sample.profiles.emplace_back();
        has_plain_key |= name.find('.') == std::string_view::npos;
      }
      sample.profiles[entry->second].Add(cell, missing);
      order.push_back(entry->second);
      pairs.Add(name, cell, entry->second);
      return std::ssize(names) > context_.limits.max_columns ? TooManyColumns(context_.limits)
                                                             : absl::OkStatus();
    };
    for (const auto& [begin, end, line] : records) {
      const absl::Status status = reader.Read(text.text.substr(begin, end - begin), profile);
      if (records.size() == 1 && !names.empty() && !has_plain_key) return NotOneObjectARow();
      RB_RETURN_IF_ERROR(AtLine(line, status));
      if (orders.by_row.size() < kRowsWithKeyOrder) orders.by_row.push_back(order);
      order.clear();
    }
    if (names.empty()) return InvalidArgument("the rows of JSON have no keys");
    orders.names = names;
    context_.builder.SetKeyOrders(std::move(orders));
    AddLateKeys(has_more_rows, names);
    if (std::ssize(names) > context_.limits.max_columns) return TooManyColumns(context_.limits);
    sample.profiles.resize(names.size());
    sample.fields.resize(names.size());
    std::iota(sample.fields.begin(), sample.fields.end(), 0);
    sample.header = Header(std::move(names));
    pairs.AddAliases(sample);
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
    RB_RETURN_IF_ERROR(splitter_.Finish());
    for (size_t late = 0; late < late_keys_.size(); ++late) {
      if (late_keys_[late].may_be_absent || seen_late_fields_.contains(first_late_field_ + late)) {
        continue;
      }
      return InvalidArgument("there is no column {}, as no row has that key",
                             Quoted(late_keys_[late].name));
    }
    if (unread_keys_.empty()) return absl::OkStatus();
    context_.builder.Warn(fmt::format(
        "The key {} is not read, because the first rows lack it. Give it in the first row, as null "
        "if need be.",
        Quoted(*unread_keys_.begin())));
    context_.builder.SetUnreadKeys({unread_keys_.begin(), unread_keys_.end()});
    return absl::OkStatus();
  }

 private:
  static absl::string_view Key(std::string_view name) { return {name.data(), name.size()}; }

  void AddLateKeys(bool has_more_rows, std::vector<std::string>& names) {
    first_late_field_ = names.size();
    const Header early(names);
    for (const LateKey& key : context_.options.late_keys) {
      if (early.Has(key.name) || !(has_more_rows || key.may_be_absent)) continue;
      if (!fields_.try_emplace(key.name, names.size()).second) continue;
      names.push_back(Composed(Trim(key.name)));
      late_keys_.push_back(key);
    }
  }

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
      std::vector<LaterKeys> later(pieces);
      ParallelRanges(round.size(), rows, [&](size_t begin, size_t end) {
        ParsePiece(round.subspan(begin, end - begin), blocks_[begin / rows], later[begin / rows]);
      });
      RB_RETURN_IF_ERROR(context_.builder.Append(std::span(blocks_).first(pieces)));
      for (const LaterKeys& keys : later) {
        seen_late_fields_.insert(keys.expected.begin(), keys.expected.end());
        unread_keys_.insert(keys.unread.begin(), keys.unread.end());
      }
      // One more than a table may have is enough to refuse reading them all.
      while (std::ssize(unread_keys_) > context_.limits.max_columns + 1) {
        unread_keys_.erase(std::prev(unread_keys_.end()));
      }
    }
    pending_.erase(0, splitter_.Forget());
    return scanned;
  }

  void ParsePiece(std::span<const JsonRecord> records, Block& block, LaterKeys& later) const {
    block.Reset();
    JsonRowReader reader(context_.limits);
    std::vector<std::string_view> cells;
    const auto place = [&](std::string_view name, std::string_view cell) {
      if (const auto field = fields_.find(Key(name)); field == fields_.end()) {
        later.unread.emplace(name);
      } else if (std::exchange(cells[field->second], cell).data() != nullptr) {
        return InvalidArgument("the key {} occurs twice in the row", Quoted(name));
      } else if (field->second >= first_late_field_) {
        later.expected.insert(field->second);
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
  std::vector<LateKey> late_keys_;  // Their fields follow those of the first rows.
  size_t first_late_field_ = 0;
  absl::flat_hash_set<size_t> seen_late_fields_;
  std::set<std::string> unread_keys_;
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
