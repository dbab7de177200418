#ifndef RANKBOUND_CORE_BASE_DIGEST_H_
#define RANKBOUND_CORE_BASE_DIGEST_H_

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace rankbound {

// SHA-256 of bytes that arrive in pieces.
class Digest {
 public:
  Digest();

  void Add(std::string_view bytes);
  // "sha256:" and the 64 digits that sha256sum prints. Call it once.
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string DigestOf(std::string_view bytes);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_DIGEST_H_
