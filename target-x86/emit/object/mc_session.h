// LLVM's MC layer, set up for x86-64 ELF. One thread at a time may use a session.
#pragma once

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCELFStreamer.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/Support/SourceMgr.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mir/support/error.h"
#include "target-x86/emit/options.h"

namespace llvm {
class Target;
}

namespace minicc::x86 {

/// MC's description of all x86-64 processors. It is much cheaper to make than a session.
std::unique_ptr<llvm::MCSubtargetInfo> makeSubtarget();

class McSession {
 public:
  /// Says where the byte at an offset in assembly text came from.
  using Locator = std::function<Location(size_t offset)>;

  explicit McSession(const AssemblerOptions& options = {});
  ~McSession();

  llvm::MCContext& context() { return context_; }
  const llvm::MCSubtargetInfo& subtarget() const { return *subtarget_; }
  const llvm::MCInstrInfo& instructions() const { return *instructions_; }

  /// A streamer that is in .text, and whose object finishObject returns.
  llvm::MCObjectStreamer& startObject();
  /// Throws a CompileError if the object cannot be made.
  std::string finishObject();

  /// Feeds GNU assembly to a streamer. Throws a CompileError at the first fault.
  void parse(std::string_view text, llvm::MCStreamer& streamer, Locator locator);

 private:
  class FatalErrorTrap;
  class ObjectBytes;

  void noteDiagnostic(const llvm::SMDiagnostic& diagnostic);

  const AssemblerOptions assemblerOptions_;
  const llvm::Target& target_;
  llvm::MCTargetOptions options_;
  std::unique_ptr<llvm::MCRegisterInfo> registers_;
  std::unique_ptr<llvm::MCAsmInfo> syntax_;
  std::unique_ptr<llvm::MCInstrInfo> instructions_;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  llvm::SourceMgr sources_;
  llvm::MCContext context_;
  llvm::MCObjectFileInfo objectFile_;
  std::unique_ptr<FatalErrorTrap> trap_;
  std::unique_ptr<ObjectBytes> bytes_;
  std::unique_ptr<llvm::MCELFStreamer> streamer_;
  std::vector<Locator> locators_;  ///< Indexed by the number of a buffer in `sources_`.
  bool isParsing_ = false;
  /// MC is built without exceptions, so an error waits here until it has returned.
  std::optional<CompileError> firstError_;
};

}  // namespace minicc::x86
