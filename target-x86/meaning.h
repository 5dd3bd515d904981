#pragma once

namespace minicc::interpreter {
class Processor;
}

namespace minicc::x86 {

/// What the interpreter needs in order to run x86 opcodes, and to follow the calling convention.
const interpreter::Processor& processor();

}  // namespace minicc::x86
