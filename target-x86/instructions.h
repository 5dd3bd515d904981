// One row for each vector instruction, and for each that needs a feature. Its opcode is
// `x86.NAME`, and generic code may hold it too. instruction_row.h explains the columns.
#pragma once

#include <iterator>

#include "target-x86/instruction_row.h"
#include "target-x86/opcodes.h"
#include "target-x86/registers.h"

namespace minicc::x86 {

namespace instruction_rows {

using enum Feature;
using enum Type;
using enum Condition;
using enum Opcode;
using Row = InstructionRow;
using Text = std::string_view;

constexpr Text kUnary = "Rv Mv", kBinary = "Rv Vv Mv", kWithNumber = "Rv Vv Mv Ii";
constexpr Text kShift = "Vv Uv Ii", kBlend = "Rv Vv Mv Lv", kFused = "Rv Tv Vv Mv";
constexpr Text kTest = "Fe Rv Mv Ki", kCounted = "Rr Mr Vn";

/// A vector instruction that AVX widens. One whose name starts with `v` exists only with VEX.
constexpr Row bits(Text name, Features needs, Text form, uint32_t bytes, Type lanes = None,
                   Opcode meaning = FirstTarget) {
  return {name,  needs, form,  bytes,  name[0] == 'v' ? Row::Vex : Row::Either,
          needs, {},    lanes, meaning};
}
/// One that takes AVX2 for that.
constexpr Row ints(Text name, Features needs, Text form, uint32_t bytes, Type lanes = None,
                   Opcode meaning = FirstTarget) {
  return bits(name, needs, form, bytes, lanes, meaning).wide(Avx2);
}
/// One that computes with floats.
constexpr Row real(Text name, Features needs, Text form, uint32_t bytes, Type lanes = None,
                   Opcode meaning = FirstTarget) {
  return bits(name, needs, form, bytes, lanes, meaning).with(Trait::RaisesFloatException);
}
constexpr Row plain(Text name, Features needs, Text form, uint32_t bytes) {
  return {name, needs, form, bytes, Row::Legacy};
}
constexpr Row vex(Text name, Features needs, Text form, uint32_t bytes) {
  return {name, needs, form, bytes, Row::Vex};
}

// clang-format off
inline constexpr Row kRows[] = {
  // Integer lanes.
  ints("paddb",           {},     kBinary,      0x660ffc, I8, VectorAdd).commutes(),
  ints("paddw",           {},     kBinary,      0x660ffd, I16, VectorAdd).commutes(),
  ints("paddd",           {},     kBinary,      0x660ffe, I32, VectorAdd).commutes(),
  ints("paddq",           {},     kBinary,      0x660fd4, I64, VectorAdd).commutes(),
  ints("psubb",           {},     kBinary,      0x660ff8, I8, VectorSub),
  ints("psubw",           {},     kBinary,      0x660ff9, I16, VectorSub),
  ints("psubd",           {},     kBinary,      0x660ffa, I32, VectorSub),
  ints("psubq",           {},     kBinary,      0x660ffb, I64, VectorSub),
  ints("paddsb",          {},     kBinary,      0x660fec).commutes(),
  ints("paddsw",          {},     kBinary,      0x660fed).commutes(),
  ints("paddusb",         {},     kBinary,      0x660fdc).commutes(),
  ints("paddusw",         {},     kBinary,      0x660fdd).commutes(),
  ints("pavgb",           {},     kBinary,      0x660fe0).commutes(),
  ints("pavgw",           {},     kBinary,      0x660fe3).commutes(),
  ints("pminub",          {},     kBinary,      0x660fda).commutes(),
  ints("pmaxub",          {},     kBinary,      0x660fde).commutes(),
  ints("pminsw",          {},     kBinary,      0x660fea).commutes(),
  ints("pmaxsw",          {},     kBinary,      0x660fee).commutes(),
  ints("pmuludq",         {},     kBinary,      0x660ff4).commutes(),
  ints("psubsb",          {},     kBinary,      0x660fe8),
  ints("psubsw",          {},     kBinary,      0x660fe9),
  ints("psubusb",         {},     kBinary,      0x660fd8),
  ints("psubusw",         {},     kBinary,      0x660fd9),
  ints("pandn",           {},     kBinary,      0x660fdf),
  ints("pmullw",          {},     kBinary,      0x660fd5, I16, VectorMul).commutes(),
  ints("pmulhw",          {},     kBinary,      0x660fe5, I16, VectorSMulHigh).commutes(),
  ints("pmulhuw",         {},     kBinary,      0x660fe4, I16, VectorUMulHigh).commutes(),
  ints("pmaddwd",         {},     kBinary,      0x660ff5, I16, VectorDot).commutes(),
  ints("psadbw",          {},     kBinary,      0x660ff6, I8, VectorSad).commutes(),
  ints("pand",            {},     kBinary,      0x660fdb, I64, VectorAnd).commutes(),
  ints("por",             {},     kBinary,      0x660feb, I64, VectorOr).commutes(),
  ints("pxor",            {},     kBinary,      0x660fef, I64, VectorXor).commutes(),
  ints("pcmpeqb",         {},     kBinary,      0x660f74, I8, VectorCompare).commutes(),
  ints("pcmpeqw",         {},     kBinary,      0x660f75, I16, VectorCompare).commutes(),
  ints("pcmpeqd",         {},     kBinary,      0x660f76, I32, VectorCompare).commutes(),
  ints("pcmpeqq",         Sse41,  kBinary,      0x660f3829, I64, VectorCompare).commutes(),
  ints("pcmpgtb",         {},     kBinary,      0x660f64, I8, VectorCompare).when(SGt),
  ints("pcmpgtw",         {},     kBinary,      0x660f65, I16, VectorCompare).when(SGt),
  ints("pcmpgtd",         {},     kBinary,      0x660f66, I32, VectorCompare).when(SGt),
  ints("pcmpgtq",         Sse42,  kBinary,      0x660f3837, I64, VectorCompare).when(SGt),
  ints("phaddw",          Ssse3,  kBinary,      0x660f3801),
  ints("phaddd",          Ssse3,  kBinary,      0x660f3802),
  ints("phaddsw",         Ssse3,  kBinary,      0x660f3803),
  ints("pmaddubsw",       Ssse3,  kBinary,      0x660f3804),
  ints("phsubw",          Ssse3,  kBinary,      0x660f3805),
  ints("phsubd",          Ssse3,  kBinary,      0x660f3806),
  ints("phsubsw",         Ssse3,  kBinary,      0x660f3807),
  ints("psignb",          Ssse3,  kBinary,      0x660f3808),
  ints("psignw",          Ssse3,  kBinary,      0x660f3809),
  ints("psignd",          Ssse3,  kBinary,      0x660f380a),
  ints("pmulhrsw",        Ssse3,  kBinary,      0x660f380b),
  ints("pabsb",           Ssse3,  kUnary,       0x660f381c),
  ints("pabsw",           Ssse3,  kUnary,       0x660f381d),
  ints("pabsd",           Ssse3,  kUnary,       0x660f381e),
  ints("pminsb",          Sse41,  kBinary,      0x660f3838).commutes(),
  ints("pminsd",          Sse41,  kBinary,      0x660f3839).commutes(),
  ints("pminuw",          Sse41,  kBinary,      0x660f383a).commutes(),
  ints("pminud",          Sse41,  kBinary,      0x660f383b).commutes(),
  ints("pmaxsb",          Sse41,  kBinary,      0x660f383c).commutes(),
  ints("pmaxsd",          Sse41,  kBinary,      0x660f383d).commutes(),
  ints("pmaxuw",          Sse41,  kBinary,      0x660f383e).commutes(),
  ints("pmaxud",          Sse41,  kBinary,      0x660f383f).commutes(),
  ints("pmuldq",          Sse41,  kBinary,      0x660f3828).commutes(),
  ints("pmulld",          Sse41,  kBinary,      0x660f3840, I32, VectorMul).commutes(),
  ints("phminposuw",      Sse41,  "Rx Mx",      0x660f3841),
  ints("mpsadbw",         Sse41,  kWithNumber,  0x660f3a42),

  // Shifts: by a number, by the low 64 bits of a register, and by each lane of one.
  ints("psllw.i",         {},     kShift,       0x660f71, I16, VectorShl).digit(6),
  ints("pslld.i",         {},     kShift,       0x660f72, I32, VectorShl).digit(6),
  ints("psllq.i",         {},     kShift,       0x660f73, I64, VectorShl).digit(6),
  ints("psllw",           {},     "Rv Vv Mx",   0x660ff1, I16, VectorShl),
  ints("pslld",           {},     "Rv Vv Mx",   0x660ff2, I32, VectorShl),
  ints("psllq",           {},     "Rv Vv Mx",   0x660ff3, I64, VectorShl),
  ints("psrlw.i",         {},     kShift,       0x660f71, I16, VectorLShr).digit(2),
  ints("psrld.i",         {},     kShift,       0x660f72, I32, VectorLShr).digit(2),
  ints("psrlq.i",         {},     kShift,       0x660f73, I64, VectorLShr).digit(2),
  ints("psrlw",           {},     "Rv Vv Mx",   0x660fd1, I16, VectorLShr),
  ints("psrld",           {},     "Rv Vv Mx",   0x660fd2, I32, VectorLShr),
  ints("psrlq",           {},     "Rv Vv Mx",   0x660fd3, I64, VectorLShr),
  ints("psraw.i",         {},     kShift,       0x660f71, I16, VectorAShr).digit(4),
  ints("psrad.i",         {},     kShift,       0x660f72, I32, VectorAShr).digit(4),
  ints("psraw",           {},     "Rv Vv Mx",   0x660fe1, I16, VectorAShr),
  ints("psrad",           {},     "Rv Vv Mx",   0x660fe2, I32, VectorAShr),
  ints("pslldq",          {},     kShift,       0x660f73).digit(7),
  ints("psrldq",          {},     kShift,       0x660f73).digit(3),
  ints("vpsllvd",         Avx2,   kBinary,      0x660f3847, I32, VectorShl),
  ints("vpsllvq",         Avx2,   kBinary,      0x660f3847, I64, VectorShl).w(),
  ints("vpsrlvd",         Avx2,   kBinary,      0x660f3845, I32, VectorLShr),
  ints("vpsrlvq",         Avx2,   kBinary,      0x660f3845, I64, VectorLShr).w(),
  ints("vpsravd",         Avx2,   kBinary,      0x660f3846, I32, VectorAShr),

  // Moving integer lanes. In a V256, most keep to each half.
  ints("punpcklbw",       {},     kBinary,      0x660f60),
  ints("punpcklwd",       {},     kBinary,      0x660f61),
  ints("punpckldq",       {},     kBinary,      0x660f62),
  ints("punpcklqdq",      {},     kBinary,      0x660f6c),
  ints("punpckhbw",       {},     kBinary,      0x660f68),
  ints("punpckhwd",       {},     kBinary,      0x660f69),
  ints("punpckhdq",       {},     kBinary,      0x660f6a),
  ints("punpckhqdq",      {},     kBinary,      0x660f6d),
  ints("packsswb",        {},     kBinary,      0x660f63),
  ints("packssdw",        {},     kBinary,      0x660f6b),
  ints("packuswb",        {},     kBinary,      0x660f67),
  ints("packusdw",        Sse41,  kBinary,      0x660f382b),
  ints("pshufb",          Ssse3,  kBinary,      0x660f3800),
  ints("palignr",         Ssse3,  kWithNumber,  0x660f3a0f),
  ints("pshufd",          {},     "Rv Mv Ii",   0x660f70),
  ints("pshuflw",         {},     "Rv Mv Ii",   0xf20f70),
  ints("pshufhw",         {},     "Rv Mv Ii",   0xf30f70),
  ints("pblendw",         Sse41,  kWithNumber,  0x660f3a0e),
  ints("vpblendd",        Avx2,   kWithNumber,  0x660f3a02),
  ints("pblendvb",        Sse41,  kBlend,       0x660f3810).inVex(0x660f3a4c),
  ints("pmovsxbw",        Sse41,  "Rv Mh",      0x660f3820),
  ints("pmovsxbd",        Sse41,  "Rv Mq",      0x660f3821),
  ints("pmovsxbq",        Sse41,  "Rv Mo",      0x660f3822),
  ints("pmovsxwd",        Sse41,  "Rv Mh",      0x660f3823),
  ints("pmovsxwq",        Sse41,  "Rv Mq",      0x660f3824),
  ints("pmovsxdq",        Sse41,  "Rv Mh",      0x660f3825),
  ints("pmovzxbw",        Sse41,  "Rv Mh",      0x660f3830),
  ints("pmovzxbd",        Sse41,  "Rv Mq",      0x660f3831),
  ints("pmovzxbq",        Sse41,  "Rv Mo",      0x660f3832),
  ints("pmovzxwd",        Sse41,  "Rv Mh",      0x660f3833),
  ints("pmovzxwq",        Sse41,  "Rv Mq",      0x660f3834),
  ints("pmovzxdq",        Sse41,  "Rv Mh",      0x660f3835),
  ints("vpbroadcastb",    Avx2,   "Rv Mb",      0x660f3878),
  ints("vpbroadcastw",    Avx2,   "Rv Mw",      0x660f3879),
  ints("vpbroadcastd",    Avx2,   "Rv Ms",      0x660f3858),
  ints("vpbroadcastq",    Avx2,   "Rv Md",      0x660f3859),
  ints("vpermd",          Avx2,   "Ry Vy My",   0x660f3836),
  ints("vpermq",          Avx2,   "Ry My Ii",   0x660f3a00).w(),
  ints("vperm2i128",      Avx2,   "Ry Vy My Ii", 0x660f3a46),

  // Between vector and general registers.
  ints("movd",            {},     "Rx Ue",      0x660f6e),
  ints("movq",            {},     "Rx Ul",      0x660f6e).w(),
  ints("movd.out",        {},     "Ue Rx",      0x660f7e),
  ints("movq.out",        {},     "Ul Rx",      0x660f7e).w(),
  ints("movq.low",        {},     "Rx Md",      0xf30f7e),
  ints("pextrb",          Sse41,  "Ue Rx Ii",   0x660f3a14),
  ints("pextrw",          {},     "Re Ux Ii",   0x660fc5),
  ints("pextrd",          Sse41,  "Ue Rx Ii",   0x660f3a16),
  ints("pextrq",          Sse41,  "Ul Rx Ii",   0x660f3a16).w(),
  ints("pinsrb",          Sse41,  "Rx Vx Ue Ii", 0x660f3a20),
  ints("pinsrw",          {},     "Rx Vx Ue Ii", 0x660fc4),
  ints("pinsrd",          Sse41,  "Rx Vx Me Ii", 0x660f3a22),
  ints("pinsrq",          Sse41,  "Rx Vx Ml Ii", 0x660f3a22).w(),
  ints("pmovmskb",        {},     "Re Uv",      0x660fd7),
  bits("movmskps",        {},     "Re Uv",      0x0f50),
  bits("movmskpd",        {},     "Re Uv",      0x660f50),
  bits("ptest",           Sse41,  kTest,        0x660f3817),
  bits("vtestps",         Avx,    kTest,        0x660f380e),
  bits("vtestpd",         Avx,    kTest,        0x660f380f),

  // Float lanes, and the first of them alone.
  real("addps",           {},     kBinary,      0x0f58, F32, VectorAdd).commutes(),
  real("addpd",           {},     kBinary,      0x660f58, F64, VectorAdd).commutes(),
  real("addss",           {},     "Rx Vx Ms",   0xf30f58),
  real("addsd",           {},     "Rx Vx Md",   0xf20f58),
  real("subps",           {},     kBinary,      0x0f5c, F32, VectorSub),
  real("subpd",           {},     kBinary,      0x660f5c, F64, VectorSub),
  real("subss",           {},     "Rx Vx Ms",   0xf30f5c),
  real("subsd",           {},     "Rx Vx Md",   0xf20f5c),
  real("mulps",           {},     kBinary,      0x0f59, F32, VectorMul).commutes(),
  real("mulpd",           {},     kBinary,      0x660f59, F64, VectorMul).commutes(),
  real("mulss",           {},     "Rx Vx Ms",   0xf30f59),
  real("mulsd",           {},     "Rx Vx Md",   0xf20f59),
  real("divps",           {},     kBinary,      0x0f5e, F32, VectorDiv),
  real("divpd",           {},     kBinary,      0x660f5e, F64, VectorDiv),
  real("divss",           {},     "Rx Vx Ms",   0xf30f5e),
  real("divsd",           {},     "Rx Vx Md",   0xf20f5e),
  real("minps",           {},     kBinary,      0x0f5d),
  real("minpd",           {},     kBinary,      0x660f5d),
  real("minss",           {},     "Rx Vx Ms",   0xf30f5d),
  real("minsd",           {},     "Rx Vx Md",   0xf20f5d),
  real("maxps",           {},     kBinary,      0x0f5f),
  real("maxpd",           {},     kBinary,      0x660f5f),
  real("maxss",           {},     "Rx Vx Ms",   0xf30f5f),
  real("maxsd",           {},     "Rx Vx Md",   0xf20f5f),
  real("sqrtps",          {},     kUnary,       0x0f51, F32, VectorSqrt),
  real("sqrtpd",          {},     kUnary,       0x660f51, F64, VectorSqrt),
  real("sqrtss",          {},     "Rx Vx Ms",   0xf30f51),
  real("sqrtsd",          {},     "Rx Vx Md",   0xf20f51),
  bits("rcpps",           {},     kUnary,       0x0f53),
  bits("rcpss",           {},     "Rx Vx Ms",   0xf30f53),
  bits("rsqrtps",         {},     kUnary,       0x0f52),
  bits("rsqrtss",         {},     "Rx Vx Ms",   0xf30f52),
  bits("andps",           {},     kBinary,      0x0f54, F32, VectorAnd).commutes(),
  bits("orps",            {},     kBinary,      0x0f56, F32, VectorOr).commutes(),
  bits("xorps",           {},     kBinary,      0x0f57, F32, VectorXor).commutes(),
  bits("andnps",          {},     kBinary,      0x0f55),
  real("cmpeqps",         {},     "Rv Vv Mv Xi", 0x0fc2, F32, VectorCompare).when(FEq).digit(0),
  real("cmpeqpd",         {},     "Rv Vv Mv Xi", 0x660fc2, F64, VectorCompare).when(FEq).digit(0),
  real("cmpltps",         {},     "Rv Vv Mv Xi", 0x0fc2, F32, VectorCompare).when(FLt).digit(1),
  real("cmpltpd",         {},     "Rv Vv Mv Xi", 0x660fc2, F64, VectorCompare).when(FLt).digit(1),
  real("cmpleps",         {},     "Rv Vv Mv Xi", 0x0fc2, F32, VectorCompare).when(FLe).digit(2),
  real("cmplepd",         {},     "Rv Vv Mv Xi", 0x660fc2, F64, VectorCompare).when(FLe).digit(2),
  real("cmpunordps",      {},     "Rv Vv Mv Xi", 0x0fc2, F32, VectorCompare).when(Unordered).digit(3),
  real("cmpunordpd",      {},     "Rv Vv Mv Xi", 0x660fc2, F64, VectorCompare).when(Unordered).digit(3),
  real("cmpneqps",        {},     "Rv Vv Mv Xi", 0x0fc2, F32, VectorCompare).when(FNe).digit(4),
  real("cmpneqpd",        {},     "Rv Vv Mv Xi", 0x660fc2, F64, VectorCompare).when(FNe).digit(4),
  real("cmpnltps",        {},     "Rv Vv Mv Xi", 0x0fc2, F32, VectorCompare).when(FNotLt).digit(5),
  real("cmpnltpd",        {},     "Rv Vv Mv Xi", 0x660fc2, F64, VectorCompare).when(FNotLt).digit(5),
  real("cmpnleps",        {},     "Rv Vv Mv Xi", 0x0fc2, F32, VectorCompare).when(FNotLe).digit(6),
  real("cmpnlepd",        {},     "Rv Vv Mv Xi", 0x660fc2, F64, VectorCompare).when(FNotLe).digit(6),
  real("cmpordps",        {},     "Rv Vv Mv Xi", 0x0fc2, F32, VectorCompare).when(Ordered).digit(7),
  real("cmpordpd",        {},     "Rv Vv Mv Xi", 0x660fc2, F64, VectorCompare).when(Ordered).digit(7),
  real("cmpps",           {},     kWithNumber,  0x0fc2),
  real("cmppd",           {},     kWithNumber,  0x660fc2),
  real("cmpss",           {},     "Rx Vx Ms Ii", 0xf30fc2),
  real("cmpsd",           {},     "Rx Vx Md Ii", 0xf20fc2),
  real("addsubps",        Sse3,   kBinary,      0xf20fd0),
  real("addsubpd",        Sse3,   kBinary,      0x660fd0),
  real("haddps",          Sse3,   kBinary,      0xf20f7c),
  real("haddpd",          Sse3,   kBinary,      0x660f7c),
  real("hsubps",          Sse3,   kBinary,      0xf20f7d),
  real("hsubpd",          Sse3,   kBinary,      0x660f7d),
  real("roundps",         Sse41,  "Rv Mv Ii",   0x660f3a08),
  real("roundpd",         Sse41,  "Rv Mv Ii",   0x660f3a09),
  real("roundss",         Sse41,  "Rs Vs Ms Ii", 0x660f3a0a),
  real("roundsd",         Sse41,  "Rd Vd Md Ii", 0x660f3a0b),
  real("dpps",            Sse41,  kWithNumber,  0x660f3a40),
  real("dppd",            Sse41,  "Rx Vx Mx Ii", 0x660f3a41),

  // Conversions.
  real("cvtdq2ps",        {},     kUnary,       0x0f5b, I32, VectorConvert),
  real("cvttps2dq",       {},     kUnary,       0xf30f5b, F32, VectorConvert),
  real("cvtps2dq",        {},     kUnary,       0x660f5b),
  real("cvtdq2pd",        {},     "Rv Mh",      0xf30fe6, I32, VectorToDouble),
  real("cvtps2pd",        {},     "Rv Mh",      0x0f5a, F32, VectorToDouble),
  real("cvttpd2dq",       {},     "Rx Uv",      0x660fe6, I32, VectorFromDouble),
  real("cvtpd2ps",        {},     "Rx Uv",      0x660f5a, F32, VectorFromDouble),
  real("cvtpd2dq",        {},     "Rx Uv",      0xf20fe6),
  real("cvtss2sd",        {},     "Rx Vx Ms",   0xf30f5a),
  real("cvtsd2ss",        {},     "Rx Vx Md",   0xf20f5a),
  real("cvtsi2ss",        {},     "Rx Vx Ur",   0xf30f2a),
  real("cvtsi2sd",        {},     "Rx Vx Ur",   0xf20f2a),
  real("cvtss2si",        {},     "Rr Us",      0xf30f2d),
  real("cvtsd2si",        {},     "Rr Ud",      0xf20f2d),
  real("cvttss2si",       {},     "Rr Us",      0xf30f2c),
  real("cvttsd2si",       {},     "Rr Ud",      0xf20f2c),
  real("vcvtph2ps",       F16c,   "Rv Mh",      0x660f3813),
  real("vcvtps2ph",       F16c,   "Ux Rv Ii",   0x660f3a1d),

  // Moving float lanes.
  bits("unpcklps",        {},     kBinary,      0x0f14),
  bits("unpcklpd",        {},     kBinary,      0x660f14),
  bits("unpckhps",        {},     kBinary,      0x0f15),
  bits("unpckhpd",        {},     kBinary,      0x660f15),
  bits("shufps",          {},     kWithNumber,  0x0fc6),
  bits("shufpd",          {},     kWithNumber,  0x660fc6),
  bits("movss",           {},     "Rx Vx Ux",   0xf30f10),
  bits("movsd",           {},     "Rx Vx Ux",   0xf20f10),
  bits("blendps",         Sse41,  kWithNumber,  0x660f3a0c),
  bits("blendpd",         Sse41,  kWithNumber,  0x660f3a0d),
  bits("blendvps",        Sse41,  kBlend,       0x660f3814).inVex(0x660f3a4a),
  bits("blendvpd",        Sse41,  kBlend,       0x660f3815).inVex(0x660f3a4b),
  bits("insertps",        Sse41,  "Rx Vx Us Ii", 0x660f3a21),
  bits("movsldup",        Sse3,   kUnary,       0xf30f12),
  bits("movshdup",        Sse3,   kUnary,       0xf30f16),
  bits("movddup",         Sse3,   "Rv Uv",      0xf20f12),
  bits("vpermilps",       Avx,    kBinary,      0x660f380c),
  bits("vpermilpd",       Avx,    kBinary,      0x660f380d),
  bits("vpermilps.i",     Avx,    "Rv Mv Ii",   0x660f3a04),
  bits("vpermilpd.i",     Avx,    "Rv Mv Ii",   0x660f3a05),
  bits("vperm2f128",      Avx,    "Ry Vy My Ii", 0x660f3a06),
  bits("vinsertf128",     Avx,    "Ry Vy Mx Ii", 0x660f3a18),
  bits("vextractf128",    Avx,    "Ux Ry Ii",   0x660f3a19),
  bits("vbroadcastss",    Avx2,   "Rv Ms",      0x660f3818),
  bits("vbroadcastsd",    Avx2,   "Ry Md",      0x660f3819),
  bits("vpermps",         Avx2,   "Ry Vy My",   0x660f3816),
  bits("vpermpd",         Avx2,   "Ry My Ii",   0x660f3a01).w(),

  // Fused: with 213 the first use is a factor, and with 231 it is the term.
  real("vfmadd213ps",     Fma,    kFused,       0x660f38a8),
  real("vfmadd213pd",     Fma,    kFused,       0x660f38a8).w(),
  real("vfmadd213ss",     Fma,    "Rs Ts Vs Ms", 0x660f38a9),
  real("vfmadd213sd",     Fma,    "Rd Td Vd Md", 0x660f38a9).w(),
  real("vfmsub213ps",     Fma,    kFused,       0x660f38aa),
  real("vfmsub213pd",     Fma,    kFused,       0x660f38aa).w(),
  real("vfmsub213ss",     Fma,    "Rs Ts Vs Ms", 0x660f38ab),
  real("vfmsub213sd",     Fma,    "Rd Td Vd Md", 0x660f38ab).w(),
  real("vfnmadd213ps",    Fma,    kFused,       0x660f38ac),
  real("vfnmadd213pd",    Fma,    kFused,       0x660f38ac).w(),
  real("vfnmadd213ss",    Fma,    "Rs Ts Vs Ms", 0x660f38ad),
  real("vfnmadd213sd",    Fma,    "Rd Td Vd Md", 0x660f38ad).w(),
  real("vfnmsub213ps",    Fma,    kFused,       0x660f38ae),
  real("vfnmsub213pd",    Fma,    kFused,       0x660f38ae).w(),
  real("vfnmsub213ss",    Fma,    "Rs Ts Vs Ms", 0x660f38af),
  real("vfnmsub213sd",    Fma,    "Rd Td Vd Md", 0x660f38af).w(),
  real("vfmaddsub213ps",  Fma,    kFused,       0x660f38a6),
  real("vfmaddsub213pd",  Fma,    kFused,       0x660f38a6).w(),
  real("vfmsubadd213ps",  Fma,    kFused,       0x660f38a7),
  real("vfmsubadd213pd",  Fma,    kFused,       0x660f38a7).w(),
  real("vfmadd231ps",     Fma,    kFused,       0x660f38b8),
  real("vfmadd231pd",     Fma,    kFused,       0x660f38b8).w(),
  real("vfmadd231ss",     Fma,    "Rs Ts Vs Ms", 0x660f38b9),
  real("vfmadd231sd",     Fma,    "Rd Td Vd Md", 0x660f38b9).w(),
  real("vfmsub231ps",     Fma,    kFused,       0x660f38ba),
  real("vfmsub231pd",     Fma,    kFused,       0x660f38ba).w(),
  real("vfmsub231ss",     Fma,    "Rs Ts Vs Ms", 0x660f38bb),
  real("vfmsub231sd",     Fma,    "Rd Td Vd Md", 0x660f38bb).w(),
  real("vfnmadd231ps",    Fma,    kFused,       0x660f38bc),
  real("vfnmadd231pd",    Fma,    kFused,       0x660f38bc).w(),
  real("vfnmadd231ss",    Fma,    "Rs Ts Vs Ms", 0x660f38bd),
  real("vfnmadd231sd",    Fma,    "Rd Td Vd Md", 0x660f38bd).w(),
  real("vfnmsub231ps",    Fma,    kFused,       0x660f38be),
  real("vfnmsub231pd",    Fma,    kFused,       0x660f38be).w(),
  real("vfnmsub231ss",    Fma,    "Rs Ts Vs Ms", 0x660f38bf),
  real("vfnmsub231sd",    Fma,    "Rd Td Vd Md", 0x660f38bf).w(),

  // Cryptography and text.
  ints("aesenc",          Aes,    kBinary,      0x660f38dc).wide(Vaes),
  ints("aesenclast",      Aes,    kBinary,      0x660f38dd).wide(Vaes),
  ints("aesdec",          Aes,    kBinary,      0x660f38de).wide(Vaes),
  ints("aesdeclast",      Aes,    kBinary,      0x660f38df).wide(Vaes),
  ints("aesimc",          Aes,    "Rx Mx",      0x660f38db),
  ints("aeskeygenassist", Aes,    "Rx Mx Ii",   0x660f3adf),
  ints("pclmulqdq",       Pclmul, kWithNumber,  0x660f3a44).wide(Vpclmulqdq),
  plain("sha1nexte",       Sha,    "Rx Tx Mx",   0x0f38c8),
  plain("sha1msg1",        Sha,    "Rx Tx Mx",   0x0f38c9),
  plain("sha1msg2",        Sha,    "Rx Tx Mx",   0x0f38ca),
  plain("sha256msg1",      Sha,    "Rx Tx Mx",   0x0f38cc),
  plain("sha256msg2",      Sha,    "Rx Tx Mx",   0x0f38cd),
  plain("sha1rnds4",       Sha,    "Rx Tx Mx Ii", 0x0f3acc),
  plain("sha256rnds2",     Sha,    "Rx Tx Mx 0x", 0x0f38cb),
  ints("pcmpistri",       Sse42,  "ce Rx Ux Ii", 0x660f3a63),
  ints("pcmpistrm",       Sse42,  "0x Rx Ux Ii", 0x660f3a62),
  ints("pcmpistri.flag",  Sse42,  "Fe Rx Ux Ii Ki", 0x660f3a63).destroys(kRcx),
  ints("pcmpestri",       Sse42,  "ce Rx ae Ux de Ii", 0x660f3a61),
  ints("pcmpestrm",       Sse42,  "0x Rx ae Ux de Ii", 0x660f3a60),
  ints("pcmpestri.flag",  Sse42,  "Fe Rx ae Ux de Ii Ki", 0x660f3a61).destroys(kRcx),

  // General registers.
  plain("popcnt",          Popcnt, "Rr Mr",      0xf30fb8),
  plain("lzcnt",           Lzcnt,  "Rr Mr",      0xf30fbd),
  plain("tzcnt",           Bmi,    "Rr Mr",      0xf30fbc),
  plain("crc32.b",         Crc32,  "Re Te U1",   0xf20f38f0),
  plain("crc32.w",         Crc32,  "Re Te U2",   0xf20f38f1),
  plain("crc32",           Crc32,  "Rr Tr Ur",   0xf20f38f1),
  plain("movbe",           Movbe,  "Rr Ar",      0x0f38f0),
  plain("movbe.store",     Movbe,  "Ar Rr",      0x0f38f1),
  vex("andn",            Bmi,    "Rr Vr Mr",   0x0f38f2),
  vex("bextr",           Bmi,    kCounted,     0x0f38f7),
  vex("blsr",            Bmi,    "Vr Mr",      0x0f38f3).digit(1),
  vex("blsmsk",          Bmi,    "Vr Mr",      0x0f38f3).digit(2),
  vex("blsi",            Bmi,    "Vr Mr",      0x0f38f3).digit(3),
  vex("bzhi",            Bmi2,   kCounted,     0x0f38f5),
  vex("pdep",            Bmi2,   "Rr Vr Mr",   0xf20f38f5),
  vex("pext",            Bmi2,   "Rr Vr Mr",   0xf30f38f5),
  vex("shlx",            Bmi2,   kCounted,     0x660f38f7),
  vex("shrx",            Bmi2,   kCounted,     0xf20f38f7),
  vex("sarx",            Bmi2,   kCounted,     0xf30f38f7),
  vex("rorx",            Bmi2,   "Rr Mr Ii",   0xf20f3af0),

  // Memory.
  bits("vmaskmovps",      Avx,    "Rv Vv Av",   0x660f382c, I32).with(Trait::Opaque),
  bits("vmaskmovps.store", Avx,    "Av Vv Rv",   0x660f382e, I32).with(Trait::Opaque),
  bits("vmaskmovpd",      Avx,    "Rv Vv Av",   0x660f382d, I64).with(Trait::Opaque),
  bits("vmaskmovpd.store", Avx,    "Av Vv Rv",   0x660f382f, I64).with(Trait::Opaque),
  bits("vpmaskmovd",      Avx2,   "Rv Vv Av",   0x660f388c, I32).with(Trait::Opaque),
  bits("vpmaskmovd.store", Avx2,   "Av Vv Rv",   0x660f388e, I32).with(Trait::Opaque),
  bits("vpmaskmovq",      Avx2,   "Rv Vv Av",   0x660f388c, I64).w().with(Trait::Opaque),
  bits("vpmaskmovq.store", Avx2,   "Av Vv Rv",   0x660f388e, I64).w().with(Trait::Opaque),
  bits("movntdq",         {},     "Av Rv",      0x660fe7).with(Trait::Opaque),
  plain("movnti",          {},     "Ar Rr",      0x0fc3).with(Trait::Opaque),
  plain("prefetchnta",     {},     "A1",         0x0f18).digit(0).with(Trait::Hint),
  plain("prefetcht0",      {},     "A1",         0x0f18).digit(1).with(Trait::Hint),
  plain("prefetcht1",      {},     "A1",         0x0f18).digit(2).with(Trait::Hint),
  plain("prefetcht2",      {},     "A1",         0x0f18).digit(3).with(Trait::Hint),
  plain("prefetchw",       Prfchw, "A1",         0x0f0d).digit(1).with(Trait::Hint),
};
// clang-format on

}  // namespace instruction_rows

constexpr size_t kRowCount = std::size(instruction_rows::kRows);

constexpr bool hasRow(Opcode opcode) { return size_t(opcode) >= size_t(FirstRow); }
constexpr size_t rowNumberOf(Opcode opcode) { return size_t(opcode) - size_t(FirstRow); }
constexpr Opcode opcodeOfRow(size_t number) { return Opcode(size_t(FirstRow) + number); }
constexpr const InstructionRow& rowOf(Opcode opcode) {
  return instruction_rows::kRows[rowNumberOf(opcode)];
}

/// `"pshufb"_op` is the opcode of that row.
consteval Opcode operator""_op(const char* name, size_t length) {
  for (size_t i = 0; i < kRowCount; ++i) {
    if (instruction_rows::kRows[i].name == std::string_view(name, length)) return opcodeOfRow(i);
  }
  throw "no instruction has this name";
}

}  // namespace minicc::x86
