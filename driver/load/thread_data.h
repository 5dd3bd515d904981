#pragma once

namespace minicc {

class Module;

/// Makes a module's thread-local data ordinary, for code that no dynamic linker knows of. Its
/// functions must be generic, but need not have been verified.
void emulateThreadData(Module& module);

}  // namespace minicc
