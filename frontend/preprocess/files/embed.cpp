// #embed and __has_embed (C23 6.10.4): the bytes of a file, as a list of numbers.
#include <array>
#include <fstream>

#include "frontend/preprocess/files/condition.h"
#include "frontend/preprocess/files/file_reader.h"
#include "frontend/preprocess/limits.h"
#include "frontend/preprocess/macros/macro_expander.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

/// Each byte becomes two tokens, which take 32 bytes of memory.
constexpr uint64_t kMaxEmbeddedBytes = uint64_t{1} << 25;

/// Reads from a `(` to its `)`, and returns what is between them. Nothing if they are not there.
std::optional<std::vector<Token>> readOperand(MacroExpander& expander, Token& token) {
  if (!token.is(TokenKind::LeftParen)) return std::nullopt;
  std::vector<Token> tokens;
  for (int depth = 1; token = expander.next(), !endsInput(token); tokens.push_back(token)) {
    token.flags |= Token::kNeverExpand;
    depth += token.is(TokenKind::LeftParen) - token.is(TokenKind::RightParen);
    if (depth == 0) return token = expander.next(), tokens;
  }
  return std::nullopt;
}

std::string readBytes(const std::string& path, uint64_t limit, Location location) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw CompileError{location, concat("cannot read '", path, "'")};
  std::string bytes;
  for (char byte = 0; bytes.size() < limit && file.get(byte); bytes += byte) {
    if (bytes.size() == kMaxEmbeddedBytes)
      exceedLimit(location, kMaxEmbeddedBytes, "embedded bytes");
  }
  return bytes;
}

}  // namespace

struct FileReader::Resource {
  std::string name;
  std::optional<std::string> path = {};
  std::string_view unknownParameter = {};
  uint64_t limit = UINT64_MAX;
  std::vector<Token> prefix = {}, suffix = {}, ifEmpty = {};
};

/// Reads a file's name and the parameters after it, and then the token `end`.
FileReader::Resource FileReader::readResource(Location location, TokenKind end) {
  std::optional<std::string> name = readHeaderName(location);
  if (!name) throw CompileError{location, "there is nothing to embed"};
  Resource resource{*name, headers_.findResource(*name, files_.back().found)};
  for (Token token = expander_.next(); !token.is(end);) {
    if (!token.isName()) throw CompileError{token.location, "expected a parameter of #embed"};
    std::string_view parameter = withoutUnderscores(token.spelling());
    // That of a vendor is `vendor::name`.
    while (token = expander_.next(), token.is(TokenKind::Colon)) {
      expander_.next();
      parameter = expander_.next().spelling();
      resource.unknownParameter = parameter;
    }
    std::vector<Token>* place = parameter == "prefix"     ? &resource.prefix
                                : parameter == "suffix"   ? &resource.suffix
                                : parameter == "if_empty" ? &resource.ifEmpty
                                                          : nullptr;
    if (!place && parameter != "limit") resource.unknownParameter = parameter;
    std::optional<std::vector<Token>> operand = readOperand(expander_, token);
    if (!resource.unknownParameter.empty()) continue;
    if (!operand) throw CompileError{location, concat("'", parameter, "' needs parentheses")};
    if (place) {
      *place = std::move(*operand);
      continue;
    }
    operand->push_back(context_.makeToken(TokenKind::EndOfLine, "", location));
    expander_.insert(std::move(*operand));
    int64_t limit = evaluateCondition(expander_, context_);
    if (limit < 0) throw CompileError{location, "the limit of #embed is negative"};
    resource.limit = limit;
  }
  return resource;
}

int FileReader::hasResource(Location location) {
  Resource resource = readResource(location, TokenKind::RightParen);
  if (!resource.path || !resource.unknownParameter.empty()) return 0;
  return readBytes(*resource.path, resource.limit != 0, location).empty() ? 2 : 1;
}

void FileReader::embed(Location location) {
  Resource resource = readResource(location, TokenKind::EndOfLine);
  expander_.discardExpansions();
  lexer_.leaveDirective();
  if (!resource.unknownParameter.empty()) {
    throw CompileError{location,
                       concat("#embed has no parameter '", resource.unknownParameter, "'")};
  }
  if (!resource.path) throw CompileError{location, concat(resource.name, " not found")};
  dependencies_.push_back({*resource.path, false});
  std::string bytes = readBytes(*resource.path, resource.limit, location);

  std::array<Token, UINT8_MAX + 1> numbers;
  for (size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = context_.makeToken(TokenKind::Number, concat(i), location);
  Token comma = context_.makeToken(TokenKind::Comma, ",", location);
  std::vector<Token> tokens = bytes.empty() ? resource.ifEmpty : resource.prefix;
  for (uint8_t byte : bytes) tokens.insert(tokens.end(), {numbers[byte], comma});
  if (!bytes.empty()) {
    tokens.pop_back();
    tokens.insert(tokens.end(), resource.suffix.begin(), resource.suffix.end());
  }
  if (!tokens.empty()) expander_.insert(std::move(tokens));
}

}  // namespace minicc::c
