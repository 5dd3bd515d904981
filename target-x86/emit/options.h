// What the command line says about emission and about the assembler.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace minicc::x86 {

enum class Format : uint8_t { Object, Gas, Nasm };

struct AssemblerOptions {
  /// What the object asks for. Without a choice, assembly text decides, and compiled code says no.
  std::optional<bool> isStackExecutable = {};
  std::vector<std::string> includeFolders = {};  ///< For `.include` and `.incbin`.
  std::vector<std::string> definitions = {};     ///< "NAME=VALUE", as if they came first.
  bool areWarningsFatal = false;
  enum Compression : uint8_t { Plain, Zlib, Zstd } debugCompression = Plain;
  bool describesLines = false;  ///< Of an assembly file, even without `debugInfo`.
  std::vector<std::string>* filesRead = nullptr;  ///< Gets those of `.include` and `.incbin`.
};

struct EmitOptions {
  Format format = Format::Object;
  bool isOptimized = false;  ///< Functions are aligned.
  bool debugInfo = false;
  unsigned dwarfVersion = 5;  ///< Or 4.
  bool verboseAssembly = false;
  // A section for each, so that a linker can drop those that nothing needs.
  bool functionSections = false;
  bool dataSections = false;
  /// Without them, debug information describes the frames in a section that is not loaded.
  bool unwindTables = true;
  std::vector<std::string> prefixMaps = {};  ///< "OLD=NEW", for the paths in the output.
  std::string commandLine = {};              ///< To be recorded in a section of its own.
  AssemblerOptions assembler = {};
};

}  // namespace minicc::x86
