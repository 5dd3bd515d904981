// The x86-64 registers, numbered as the instruction encoding numbers them.
#pragma once

#include "mir/ir/register.h"

namespace minicc::x86 {

constexpr Register kRax{0}, kRcx{1}, kRdx{2}, kRbx{3}, kRsp{4}, kRbp{5}, kRsi{6}, kRdi{7};
constexpr Register kR8{8}, kR9{9}, kR10{10}, kR11{11}, kR12{12}, kR13{13}, kR14{14}, kR15{15};
constexpr Register xmm(unsigned number) { return Register(16 + number); }

constexpr RegisterSet kGeneralRegisters = RegisterSet::fromBits(0x0000ffff);
constexpr RegisterSet kSseRegisters = RegisterSet::fromBits(0xffff0000);
constexpr RegisterSet kCalleeSaved{kRbx, kRbp, kR12, kR13, kR14, kR15};
constexpr RegisterSet kCallerSaved = (kGeneralRegisters | kSseRegisters) - kCalleeSaved - kRsp;
/// Those of them that a function with the convention of Windows must preserve: xmm6 and up too.
constexpr RegisterSet kPreservedByWindows =
    RegisterSet(kRsi, kRdi) | RegisterSet::fromBits(0xffc00000);
/// It carries no argument, result or callee, so it is free on the way into and out of a function.
constexpr Register kCanaryRegister = kR10;

}  // namespace minicc::x86
