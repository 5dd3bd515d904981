// A row stands for a family. A name without a leading `_` is two, after `_mm_` and after `_mm256_`,
// and `#` in it is 128 or 256. The lists in braces are read in step: the second name has the second
// prototype and the second recipe.
//
// A prototype is a letter for the result and one for each parameter. After `*`, the last is
// repeated for each lane.
//
//     i f d  vectors of integers, floats, doubles     I F D  those of 128 bits     m  __m64
//     c char    s short    n int    l long long    b h u U  the same, unsigned
//     e float   g double   p void *    P const void *    v void
//
// A recipe is an expression in MIR's opcodes, with types and conditions after colons. Those of the
// target go without their `x86.`. A generic one is better, since the optimizer knows it. The
// letters from `a` on are the arguments, and without parentheses an opcode takes them all. Besides:
//
//     zero, ones        constants                  load(p), store(x, p)
//     set, setr         a vector of the arguments  splat(x)
//     lane(x, k)        one lane                   put(x, y, k)    x with y in a lane
//     low(x), high(x)   the halves                 join(x, y)      pick(x, y, k...)  a permutation

#include "frontend/ast/intrinsics.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "mir/support/text.h"

namespace minicc::c {

namespace {

using enum Feature;

/// What the two widths need.
struct Needs {
  Features narrow;
  Features wide = narrow;
};

constexpr Needs kSse{{}, Avx}, kSse2{{}, Avx2}, kSse3{Sse3, Avx}, kSsse3{Ssse3, Avx2};
constexpr Needs kSse41{Sse41, Avx2}, kSse41F{Sse41, Avx}, kSse42{Sse42, Avx2};
constexpr Needs kAvx{Avx}, kAvx2{Avx2}, kFma{Fma}, kF16c{F16c}, kSha{Sha}, kBmi{Bmi}, kBmi2{Bmi2};
constexpr Needs kAes{Aes, {Vaes, Avx}}, kPclmul{Pclmul, {Vpclmulqdq, Avx}};
constexpr Needs kCrc32{Crc32}, kPopcnt{Popcnt}, kLzcnt{Lzcnt}, kPrfchw{Prfchw};

struct Row {
  std::string_view name;
  Needs needs;
  std::string_view prototype;
  std::string_view recipe;
};

// clang-format off
constexpr Row kRows[] = {
  // Making vectors, and moving them to and from memory.
  {"setzero_{ps,pd,si#}", kSse, "{f,d,i}", "zero"},
  {"undefined_{ps,pd,si#}", kSse, "{f,d,i}", "zero"},
  {"set_{ps,pd,epi8,epi16,epi32,epi64x}", kSse, "{fe,dg,ic,is,in,il}*", "set"},
  {"setr_{ps,pd,epi8,epi16,epi32,epi64x}", kSse, "{fe,dg,ic,is,in,il}*", "setr"},
  {"set1_{ps,pd,epi8,epi16,epi32,epi64x}", kSse, "{fe,dg,ic,is,in,il}", "splat"},
  {"_mm_set_{ps1,pd1}", kSse, "{fe,dg}", "splat"},
  {"_mm_set_s{s,d}", kSse, "{fe,dg}", "v.from:{f32,f64}"},
  {"_mm_set{,r}_epi64", kSse, "imm", "v.interleave:i64({b,a}, {a,b})"},
  {"_mm_set1_epi64", kSse, "im", "v.interleave:i64(a, a)"},
  {"_mm256_set_m128{,d,i}", kSse, "{fFF,dDD,iII}", "join(b, a)"},
  {"_mm256_setr_m128{,d,i}", kSse, "{fFF,dDD,iII}", "join"},
  {"load_{ps,pd,si#}", kSse, "{f,d,i}P", "load"},
  {"loadu_{ps,pd,si#}", kSse, "{f,d,i}P", "load"},
  {"lddqu_si#", kSse3, "iP", "load"},
  {"stream_load_si#", kSse41, "iP", "load"},
  {"store_{ps,pd,si#}", kSse, "vp{f,d,i}", "store(b, a)"},
  {"storeu_{ps,pd,si#}", kSse, "vp{f,d,i}", "store(b, a)"},
  {"stream_{ps,pd,si#}", kSse, "vp{f,d,i}", "movntdq"},
  {"_mm_stream_{si32,si64}", kSse, "vp{n,l}", "movnti"},
  {"_mm_{load_ss,load_sd,loadl_epi64,loadu_si32,loadu_si64}", kSse, "{f,d,i,i,i}P", "v.from:{f32,f64,i64,i32,i64}(load:{f32,f64,i64,i32,i64})"},
  {"_mm_loadu_si16", kSse, "iP", "v.from:i32(zext:i32(load:i16))"},
  {"_mm_{store_ss,store_sd,storel_pd,storel_pi,storel_epi64,storeu_si64,storeu_si32,stream_pi}", kSse, "vp{f,d,d,f,i,i,i,m}",
   "store(v.first:{f32,f64,f64,f64,i64,i64,i32,i64}(b), a)"},
  {"_mm_{storeh_pd,storeh_pi,storeu_si16}", kSse, "vp{d,f,i}", "store(lane:{f64,f64,i16}(b, {1,1,0}), a)"},
  {"_mm_{load1_ps,load_ps1,load1_pd,load_pd1}", kSse, "{f,f,d,d}P", "splat(load:{f32,f32,f64,f64})"},
  {"_mm_loaddup_pd", kSse3, "dP", "splat(load:f64)"},
  {"broadcast_s{s,d}", kAvx, "{f,d}P", "splat(load:{f32,f64})"},
  {"_mm256_broadcast_p{s,d}", kAvx, "{f,d}P", "join(load:v128, load:v128)"},
  {"_mm_{store1_ps,store_ps1,store1_pd,store_pd1}", kSse, "vp{f,f,d,d}", "store(splat(v.first:{f32,f32,f64,f64}(b)), a)"},
  {"_mm_load{l_pi,h_pi,l_pd,h_pd}", kSse, "{ff,ff,dd,dd}P", "put(a, load:f64(b), {0,1,0,1})"},
  {"_mm_loadr_ps", kSse, "fP", "pick:f32(load, zero, 3, 2, 1, 0)"},
  {"_mm_loadr_pd", kSse, "dP", "pick:f64(load, zero, 1, 0)"},
  {"_mm_storer_ps", kSse, "vpf", "store(pick:f32(b, b, 3, 2, 1, 0), a)"},
  {"_mm_storer_pd", kSse, "vpd", "store(pick:f64(b, b, 1, 0), a)"},
  {"_mm256_loadu2_m128{,d,i}", kAvx, "{f,d,i}PP", "join(load:v128(b), load:v128(a))"},
  {"_mm256_storeu2_m128{,d,i}", kAvx, "vpp{f,d,i}", "store(high(c), a, store(low(c), b))"},
  {"maskload_p{s,d}", kAvx, "{f,d}Pi", "vmaskmovp{s,d}(b, a)"},
  {"maskload_epi{32,64}", kAvx2, "iPi", "vpmaskmov{d,q}(b, a)"},
  {"maskstore_p{s,d}", kAvx, "vpi{f,d}", "vmaskmovp{s,d}.store"},
  {"maskstore_epi{32,64}", kAvx2, "vpii", "vpmaskmov{d,q}.store"},
  {"cast{ps_pd,ps_si#,pd_ps,pd_si#,si#_ps,si#_pd}", kSse, "{df,if,fd,id,fi,di}", "a"},
  {"_mm256_cast{ps256_ps128,pd256_pd128,si256_si128}", kAvx, "{Ff,Dd,Ii}", "low"},
  {"_mm256_cast{ps128_ps256,pd128_pd256,si128_si256}", kAvx, "{fF,dD,iI}", "pick:i64(a, a, 0, 1, -1, -1)"},
  {"_mm256_zext{ps128_ps256,pd128_pd256,si128_si256}", kAvx, "{fF,dD,iI}", "join(a, zero:v128)"},
  {"_mm256_zero{upper,all}", kAvx, "v", "zero"},  // minicc sees to the upper halves itself

  // Single lanes.
  {"_mm_cvtsi{32,64,64x}_si128", kSse, "i{n,l,l}", "v.from:i{32,64,64}"},
  {"_mm_cvtsi128_si{32,64,64x}", kSse, "{n,l,l}i", "v.first:i{32,64,64}"},
  {"_mm256_cvtsi256_si32", kSse, "ni", "lane:i32(a, 0)"},
  {"cvt{ss_f32,sd_f64}", kSse, "{ef,gd}", "lane:f{32,64}(a, 0)"},
  {"extract_epi16", kSse, "nin", "lane:i16"},
  {"extract_{epi8,epi32,epi64,ps}", kSse41F, "{ni,ni,li,nf}n", "lane:i{8,32,64,32}"},
  {"insert_epi16", kSse, "iisn", "put"},
  {"insert_epi{8,32,64}", kSse41F, "ii{c,n,l}n", "put"},
  {"_mm_insert_ps", kSse41, "fffn", "insertps"},
  {"_mm_move_s{s,d}", kSse, "{fff,ddd}", "movs{s,d}"},
  {"_mm_move_epi64", kSse, "ii", "movq.low"},
  {"movemask_p{s,d}", kSse, "n{f,d}", "movmskp{s,d}"},
  {"movemask_epi8", kSse2, "ni", "pmovmskb"},

  // Integer arithmetic.
  {"add_epi{8,16,32,64}", kSse2, "iii", "v.add:i{8,16,32,64}"},
  {"sub_epi{8,16,32,64}", kSse2, "iii", "v.sub:i{8,16,32,64}"},
  {"adds_ep{i8,i16,u8,u16}", kSse2, "iii", "padd{sb,sw,usb,usw}"},
  {"subs_ep{i8,i16,u8,u16}", kSse2, "iii", "psub{sb,sw,usb,usw}"},
  {"{mullo_epi16,mulhi_epi16,mulhi_epu16,madd_epi16,sad_epu8}", kSse2, "iii", "v.{mul:i16,smulhigh:i16,umulhigh:i16,dot:i16,sad:i8}"},
  {"{mul_epu32,avg_epu8,avg_epu16,min_epi16,min_epu8,max_epi16,max_epu8}", kSse2, "iii", "p{muludq,avgb,avgw,minsw,minub,maxsw,maxub}"},
  {"min_ep{i8,i32,u16,u32}", kSse41, "iii", "pmin{sb,sd,uw,ud}"},
  {"max_ep{i8,i32,u16,u32}", kSse41, "iii", "pmax{sb,sd,uw,ud}"},
  {"{mullo_epi32,mul_epi32}", kSse41, "iii", "{v.mul:i32,pmuldq}"},
  {"abs_epi{8,16,32}", kSsse3, "ii", "pabs{b,w,d}"},
  {"sign_epi{8,16,32}", kSsse3, "iii", "psign{b,w,d}"},
  {"h{add_epi16,add_epi32,adds_epi16,sub_epi16,sub_epi32,subs_epi16}", kSsse3, "iii", "ph{addw,addd,addsw,subw,subd,subsw}"},
  {"{maddubs,mulhrs}_epi16", kSsse3, "iii", "p{maddubsw,mulhrsw}"},
  {"_mm_minpos_epu16", kSse41, "ii", "phminposuw"},
  {"mpsadbw_epu8", kSse41, "iiin", "mpsadbw"},
  {"{and,or,xor}_si#", kSse2, "iii", "v.{and,or,xor}:i64"},
  {"andnot_si#", kSse2, "iii", "v.and:i64(v.xor:i64(a, ones), b)"},
  {"cmpeq_epi{8,16,32}", kSse2, "iii", "v.cmp:eq:i{8,16,32}"},
  {"cmpgt_epi{8,16,32}", kSse2, "iii", "v.cmp:sgt:i{8,16,32}"},
  {"_mm_cmplt_epi{8,16,32}", kSse2, "iii", "v.cmp:slt:i{8,16,32}"},
  {"cmpeq_epi64", kSse41, "iii", "v.cmp:eq:i64"},
  {"cmpgt_epi64", kSse42, "iii", "v.cmp:sgt:i64"},
  {"test{z,c,nzc}_si#", kSse41F, "nii", "ptest(a, b, {4,2,7})"},  // the conditions E, B and A
  {"test{z,c,nzc}_ps", kAvx, "nff", "vtestps(a, b, {4,2,7})"},
  {"test{z,c,nzc}_pd", kAvx, "ndd", "vtestpd(a, b, {4,2,7})"},
  {"_mm_test_{all_zeros,mix_ones_zeros}", kSse41, "nii", "ptest(a, b, {4,7})"},
  {"_mm_test_all_ones", kSse41, "ni", "ptest(a, ones, 2)"},

  // Shifts.
  {"slli_epi{16,32,64}", kSse2, "iin", "v.shl:i{16,32,64}"},
  {"srli_epi{16,32,64}", kSse2, "iin", "v.lshr:i{16,32,64}"},
  {"srai_epi{16,32}", kSse2, "iin", "v.ashr:i{16,32}"},
  {"s{ll_epi16,ll_epi32,ll_epi64,rl_epi16,rl_epi32,rl_epi64,ra_epi16,ra_epi32}", kSse2, "iiI", "ps{llw,lld,llq,rlw,rld,rlq,raw,rad}"},
  {"s{llv_epi32,llv_epi64,rlv_epi32,rlv_epi64,rav_epi32}", kAvx2, "iii", "vps{llvd,llvq,rlvd,rlvq,ravd}"},
  {"s{l,r}li_si#", kSse2, "iin", "ps{l,r}ldq"},
  {"_mm_bs{l,r}li_si128", kSse2, "iin", "ps{l,r}ldq"},
  {"_mm256_bs{l,r}li_epi128", kSse2, "iin", "ps{l,r}ldq"},

  // Moving lanes.
  {"unpacklo_epi{8,16,32,64}", kSse2, "iii", "punpckl{bw,wd,dq,qdq}"},
  {"unpackhi_epi{8,16,32,64}", kSse2, "iii", "punpckh{bw,wd,dq,qdq}"},
  {"unpack{lo_ps,hi_ps,lo_pd,hi_pd}", kSse, "{fff,fff,ddd,ddd}", "unpck{lps,hps,lpd,hpd}"},
  {"pack{s_epi16,s_epi32,us_epi16}", kSse2, "iii", "pack{sswb,ssdw,uswb}"},
  {"packus_epi32", kSse41, "iii", "packusdw"},
  {"shuffle{_epi32,lo_epi16,hi_epi16}", kSse2, "iin", "pshuf{d,lw,hw}"},
  {"shuffle_p{s,d}", kSse, "{fff,ddd}n", "shufp{s,d}"},
  {"shuffle_epi8", kSsse3, "iii", "pshufb"},
  {"alignr_epi8", kSsse3, "iiin", "palignr"},
  {"_mm_move{hl,lh}_ps", kSse, "fff", "pick:f64(a, b, {3,0}, {1,2})"},
  {"move{hdup_ps,ldup_ps,dup_pd}", kSse3, "{ff,ff,dd}", "mov{shdup,sldup,ddup}"},
  {"blend_p{s,d}", kSse41F, "{fff,ddd}n", "blendp{s,d}"},
  {"blendv_p{s,d}", kSse41F, "{ffff,dddd}", "blendvp{s,d}"},
  {"blend{_epi16,v_epi8}", kSse41, "iii{n,i}", "pblend{w,vb}"},
  {"blend_epi32", kAvx2, "iiin", "vpblendd"},
  {"permute_p{s,d}", kAvx, "{ff,dd}n", "vpermilp{s,d}.i"},
  {"permutevar_p{s,d}", kAvx, "{ff,dd}i", "vpermilp{s,d}"},
  {"_mm256_permute2f128_{ps,pd,si256}", kAvx, "{fff,ddd,iii}n", "vperm2f128"},
  {"_mm256_permute2x128_si256", kAvx2, "iiin", "vperm2i128"},
  {"_mm256_permute4x64_{epi64,pd}", kAvx2, "{ii,dd}n", "vperm{q,pd}"},
  {"_mm256_permutevar8x32_{epi32,ps}", kAvx2, "{ii,ff}i", "vperm{d,ps}(b, a)"},
  {"_mm256_extractf128_{ps,pd,si256}", kAvx, "{Ff,Dd,Ii}n", "vextractf128"},
  {"_mm256_insertf128_{ps,pd,si256}", kAvx, "{ffF,ddD,iiI}n", "vinsertf128"},
  {"_mm256_{extract,insert}i128_si256", kAvx2, "{Ii,iiI}n", "v{extract,insert}f128"},
  {"broadcast{b_epi8,w_epi16,d_epi32,q_epi64,ss_ps}", kAvx2, "{iI,iI,iI,iI,fF}", "v{pbroadcastb,pbroadcastw,pbroadcastd,pbroadcastq,broadcastss}"},
  {"broadcastsd_pd", kAvx2, "dD", "vpbroadcastq"},
  {"_mm256_broadcastsi128_si256", kAvx2, "iI", "join(a, a)"},

  // Floating point.
  {"{add,sub,mul,div}_ps", kSse, "fff", "v.{add,sub,mul,div}:f32"},
  {"{add,sub,mul,div}_pd", kSse, "ddd", "v.{add,sub,mul,div}:f64"},
  {"{and,or,xor}_ps", kSse, "fff", "v.{and,or,xor}:f32"},
  {"{and,or,xor}_pd", kSse, "ddd", "v.{and,or,xor}:f64"},
  {"andnot_p{s,d}", kSse, "{fff,ddd}", "andnps"},
  {"m{in_ps,ax_ps,in_pd,ax_pd}", kSse, "{fff,fff,ddd,ddd}", "m{inps,axps,inpd,axpd}"},
  {"{sqrt_ps,sqrt_pd,rcp_ps,rsqrt_ps}", kSse, "{ff,dd,ff,ff}", "{v.sqrt:f32,v.sqrt:f64,rcpps,rsqrtps}"},
  {"_mm_{add,sub,mul,div,min,max}_ss", kSse, "fff", "{add,sub,mul,div,min,max}ss"},
  {"_mm_{add,sub,mul,div,min,max,sqrt}_sd", kSse, "ddd", "{add,sub,mul,div,min,max,sqrt}sd"},
  {"_mm_{sqrt,rcp,rsqrt}_ss", kSse, "ff", "{sqrt,rcp,rsqrt}ss(a, a)"},
  {"{addsub,hadd,hsub}_ps", kSse3, "fff", "{addsub,hadd,hsub}ps"},
  {"{addsub,hadd,hsub}_pd", kSse3, "ddd", "{addsub,hadd,hsub}pd"},
  {"dp_ps", kSse41F, "fffn", "dpps"},
  {"_mm_dp_pd", kSse41, "dddn", "dppd"},
  {"round_p{s,d}", kSse41F, "{ff,dd}n", "roundp{s,d}"},
  {"_mm_round_s{s,d}", kSse41, "{fff,ddd}n", "rounds{s,d}"},
  {"{floor_ps,ceil_ps,floor_pd,ceil_pd}", kSse41F, "{ff,ff,dd,dd}", "roundp{s,s,d,d}(a, {1,2,1,2})"},
  {"_mm_{floor_ss,ceil_ss,floor_sd,ceil_sd}", kSse41, "{fff,fff,ddd,ddd}", "rounds{s,s,d,d}(a, b, {1,2,1,2})"},
  {"f{madd,msub,nmadd,nmsub,maddsub,msubadd}_ps", kFma, "ffff", "vf{madd,msub,nmadd,nmsub,maddsub,msubadd}213ps"},
  {"f{madd,msub,nmadd,nmsub,maddsub,msubadd}_pd", kFma, "dddd", "vf{madd,msub,nmadd,nmsub,maddsub,msubadd}213pd"},
  {"_mm_f{madd,msub,nmadd,nmsub}_ss", kFma, "ffff", "vf{madd,msub,nmadd,nmsub}213ss"},
  {"_mm_f{madd,msub,nmadd,nmsub}_sd", kFma, "dddd", "vf{madd,msub,nmadd,nmsub}213sd"},
  {"_mm_cmp{eq,lt,le,gt,ge,neq,nlt,nle,ngt,nge,ord,unord}_ps", kSse, "fff", "v.cmp:{feq,flt,fle,fgt,fge,fne,fnlt,fnle,fngt,fnge,ordered,unordered}:f32"},
  {"_mm_cmp{eq,lt,le,gt,ge,neq,nlt,nle,ngt,nge,ord,unord}_pd", kSse, "ddd", "v.cmp:{feq,flt,fle,fgt,fge,fne,fnlt,fnle,fngt,fnge,ordered,unordered}:f64"},
  {"_mm_cmp{eq,lt,le,unord,neq,nlt,nle,ord}_ss", kSse, "fff", "cmpss(a, b, {0,1,2,3,4,5,6,7})"},
  {"_mm_cmp{eq,lt,le,unord,neq,nlt,nle,ord}_sd", kSse, "ddd", "cmpsd(a, b, {0,1,2,3,4,5,6,7})"},
  {"_mm_cmp{gt,ge,ngt,nge}_ss", kSse, "fff", "movss(a, cmpss(b, a, {1,2,5,6}))"},
  {"_mm_cmp{gt,ge,ngt,nge}_sd", kSse, "ddd", "movsd(a, cmpsd(b, a, {1,2,5,6}))"},
  {"cmp_p{s,d}", kAvx, "{fff,ddd}n", "cmpp{s,d}"},
  {"_mm_cmp_s{s,d}", kAvx, "{fff,ddd}n", "cmps{s,d}"},
  {"_mm_comi{eq,lt,le,gt,ge,neq}_ss", kSse, "nff", "cmp:f{eq,lt,le,gt,ge,ne}(v.first:f32(a), v.first:f32(b))"},
  {"_mm_comi{eq,lt,le,gt,ge,neq}_sd", kSse, "ndd", "cmp:f{eq,lt,le,gt,ge,ne}(v.first:f64(a), v.first:f64(b))"},
  {"_mm_ucomi{eq,lt,le,gt,ge,neq}_ss", kSse, "nff", "cmp:f{eq,lt,le,gt,ge,ne}(v.first:f32(a), v.first:f32(b))"},
  {"_mm_ucomi{eq,lt,le,gt,ge,neq}_sd", kSse, "ndd", "cmp:f{eq,lt,le,gt,ge,ne}(v.first:f64(a), v.first:f64(b))"},

  // Conversions. Those to integers are the target's, which defines them out of range too.
  {"cvt{epi32_ps,ps_epi32,tps_epi32}", kSse, "{fi,if,if}", "{v.convert:i32,cvtps2dq,cvttps2dq}"},
  {"cvt{epi32,ps}_pd", kSse, "d{I,F}", "v.todouble:{i32,f32}"},
  {"cvt{pd_ps,pd_epi32,tpd_epi32}", kSse, "{F,I,I}d", "{v.fromdouble:f32,cvtpd2dq,cvttpd2dq}"},
  {"_mm_cvt{ss_sd,sd_ss}", kSse, "{ddf,ffd}", "cvt{ss2sd,sd2ss}"},
  {"_mm_cvt{si32_ss,_si2ss,si64_ss,si64x_ss}", kSse, "ff{n,n,l,l}", "cvtsi2ss"},
  {"_mm_cvtsi{32,64,64x}_sd", kSse, "dd{n,l,l}", "cvtsi2sd"},
  {"_mm_cvt{ss_si32,_ss2si,ss_si64,ss_si64x}", kSse, "{n,n,l,l}f", "cvtss2si"},
  {"_mm_cvtt{ss_si32,_ss2si,ss_si64,ss_si64x}", kSse, "{n,n,l,l}f", "cvttss2si"},
  {"_mm_cvtsd_si{32,64,64x}", kSse, "{n,l,l}d", "cvtsd2si"},
  {"_mm_cvttsd_si{32,64,64x}", kSse, "{n,l,l}d", "cvttsd2si"},
  {"cvtepi{8_epi16,8_epi32,8_epi64,16_epi32,16_epi64,32_epi64}", kSse41, "iI", "pmovsx{bw,bd,bq,wd,wq,dq}"},
  {"cvtepu{8_epi16,8_epi32,8_epi64,16_epi32,16_epi64,32_epi64}", kSse41, "iI", "pmovzx{bw,bd,bq,wd,wq,dq}"},
  {"cvt{ph_ps,ps_ph}", kF16c, "{fI,Ifn}", "vcvt{ph2ps,ps2ph}"},
  {"_cvtsh_ss", kF16c, "eh", "v.first:f32(vcvtph2ps:v128(v.from:i32(zext:i32(a))))"},
  {"_cvtss_sh", kF16c, "hen", "v.first:i32(vcvtps2ph(v.from:f32(a), b))"},

  // Cryptography and text.
  {"_mm_aes{enc,enclast,dec,declast}_si128", kAes, "iii", "aes{enc,enclast,dec,declast}"},
  {"_mm256_aes{enc,enclast,dec,declast}_epi128", kAes, "iii", "aes{enc,enclast,dec,declast}"},
  {"_mm_aes{imc,keygenassist}_si128", kAes, "{ii,iin}", "aes{imc,keygenassist}"},
  {"_mm{_clmulepi64_si128,256_clmulepi64_epi128}", kPclmul, "iiin", "pclmulqdq"},
  {"_mm_sha{1msg1,1msg2,1nexte,256msg1,256msg2}_epu32", kSha, "iii", "sha{1msg1,1msg2,1nexte,256msg1,256msg2}"},
  {"_mm_sha{1rnds4,256rnds2}_epu32", kSha, "iii{n,i}", "sha{1rnds4,256rnds2}"},
  {"_mm_cmpistr{i,m}", kSse42, "{n,i}iin", "pcmpistr{i,m}"},
  {"_mm_cmpestr{i,m}", kSse42, "{n,i}ininn", "pcmpestr{i,m}"},
  {"_mm_cmpistr{a,c,o,s,z}", kSse42, "niin", "pcmpistri.flag(a, b, c, {7,2,0,8,4})"},
  {"_mm_cmpestr{a,c,o,s,z}", kSse42, "nininn", "pcmpestri.flag(a, b, c, d, e, {7,2,0,8,4})"},

  // General registers.
  {"_mm_crc32_u{8,16,32,64}", kCrc32, "{uub,uuh,uuu,UUU}", "crc32{.b,.w,,}"},
  {"__builtin_ia32_crc32{q,h,s,d}i", kCrc32, "{uub,uuh,uuu,UUU}", "crc32{.b,.w,,}"},
  {"_mm_popcnt_u{32,64}", kPopcnt, "{nu,lU}", "popcount"},
  {"_lzcnt_u{32,64}", kLzcnt, "{uu,UU}", "lzcnt"},
  {"__lzcnt{32,64}", kLzcnt, "{uu,UU}", "lzcnt"},
  {"__lzcnt16", kLzcnt, "hh", "sub(lzcnt(zext:i32(a)), 16)"},
  {"_{tzcnt_u32,tzcnt_u64,_tzcnt_u32,_tzcnt_u64}", kBmi, "{uu,UU,uu,UU}", "tzcnt"},
  {"_{,_}tzcnt_u16", kBmi, "hh", "tzcnt(or(zext:i32(a), 65536))"},
  {"_{andn_u32,andn_u64,_andn_u32,_andn_u64}", kBmi, "{uuu,UUU,uuu,UUU}", "andn"},
  {"_{blsi,blsmsk,blsr,_blsi,_blsmsk,_blsr}_u32", kBmi, "uu", "{blsi,blsmsk,blsr,blsi,blsmsk,blsr}"},
  {"_{blsi,blsmsk,blsr,_blsi,_blsmsk,_blsr}_u64", kBmi, "UU", "{blsi,blsmsk,blsr,blsi,blsmsk,blsr}"},
  {"__bextr_u{32,64}", kBmi, "{uuu,UUU}", "bextr"},
  {"_bextr_u{32,64}", kBmi, "{uu,UU}uu", "bextr(a, or(and(b, 255), shl(c, 8)))"},
  {"_{bzhi,pdep,pext}_u32", kBmi2, "uuu", "{bzhi,pdep,pext}"},
  {"_{bzhi,pdep,pext}_u64", kBmi2, "UUU", "{bzhi,pdep,pext}"},
  {"__builtin_ia32_{bzhi,pdep,pext}_si", kBmi2, "uuu", "{bzhi,pdep,pext}"},
  {"__builtin_ia32_{bzhi,pdep,pext}_di", kBmi2, "UUU", "{bzhi,pdep,pext}"},

  // MMX, in the low half of an SSE register.
  {"_mm_setzero_si64", kSse, "m", "zero"},
  {"_mm_set_pi{8,16,32}", kSse, "m{c,s,n}*", "set"},
  {"_mm_setr_pi{8,16,32}", kSse, "m{c,s,n}*", "setr"},
  {"_mm_set1_pi{8,16,32}", kSse, "m{c,s,n}", "splat"},
  {"_m{m_cvtsi32_si64,_from_int}", kSse, "mn", "v.from:i32"},
  {"_m{m_cvtsi64_si32,_to_int}", kSse, "nm", "v.first:i32"},
  {"_m{m_cvtsi64_m64,m_cvtsi64x_si64,m_set_pi64x,_from_int64}", kSse, "ml", "v.from:i64"},
  {"_m{m_cvtm64_si64,m_cvtsi64_si64x,_to_int64}", kSse, "lm", "v.first:i64"},
  {"_mm_mov{epi64_pi64,pi64_epi64}", kSse, "{mi,im}", "movq.low"},
  {"_mm_add_{pi8,pi16,pi32,si64}", kSse, "mmm", "v.add:i{8,16,32,64}"},
  {"_mm_sub_{pi8,pi16,pi32,si64}", kSse, "mmm", "v.sub:i{8,16,32,64}"},
  {"_mm_adds_p{i8,i16,u8,u16}", kSse, "mmm", "padd{sb,sw,usb,usw}"},
  {"_mm_subs_p{i8,i16,u8,u16}", kSse, "mmm", "psub{sb,sw,usb,usw}"},
  {"_mm_{mullo_pi16,mulhi_pi16,mulhi_pu16,madd_pi16,sad_pu8,mul_su32}", kSse, "mmm", "p{mullw,mulhw,mulhuw,maddwd,sadbw,muludq}"},
  {"_mm_{avg_pu8,avg_pu16,min_pi16,min_pu8,max_pi16,max_pu8}", kSse, "mmm", "p{avgb,avgw,minsw,minub,maxsw,maxub}"},
  {"_mm_{and,or,xor,andnot}_si64", kSse, "mmm", "p{and,or,xor,andn}"},
  {"_mm_cmp{eq_pi8,eq_pi16,eq_pi32,gt_pi8,gt_pi16,gt_pi32}", kSse, "mmm", "pcmp{eqb,eqw,eqd,gtb,gtw,gtd}"},
  {"_mm_slli_{pi16,pi32,si64}", kSse, "mmn", "v.shl:i{16,32,64}"},
  {"_mm_srli_{pi16,pi32,si64}", kSse, "mmn", "v.lshr:i{16,32,64}"},
  {"_mm_srai_pi{16,32}", kSse, "mmn", "v.ashr:i{16,32}"},
  {"_mm_s{ll_pi16,ll_pi32,ll_si64,rl_pi16,rl_pi32,rl_si64,ra_pi16,ra_pi32}", kSse, "mmm", "ps{llw,lld,llq,rlw,rld,rlq,raw,rad}"},
  {"_mm_unpacklo_pi{8,16,32}", kSse, "mmm", "v.interleave:i{8,16,32}"},
  {"_mm_unpackhi_pi{8,16,32}", kSse, "mmm", "psrldq(v.interleave:i{8,16,32}, 8)"},
  {"_mm_packs_p{i16,i32,u16}", kSse, "mmm", "pack{sswb,ssdw,uswb}(v.interleave:i64, zero)"},
  {"_mm_shuffle_pi16", kSse, "mmn", "pshuflw"},
  {"_mm_extract_pi16", kSse, "nmn", "lane:i16"},
  {"_mm_insert_pi16", kSse, "mmsn", "put"},
  {"_mm_movemask_pi8", kSse, "nm", "and(pmovmskb, 255)"},
  {"_mm_cvt{ps_pi32,_ps2pi,tps_pi32,t_ps2pi}", kSse, "mf", "cvt{,,t,t}ps2dq(movq.low)"},
  {"_mm_cvt{,t}pd_pi32", kSse, "md", "cvt{,t}pd2dq"},
  {"_mm_cvt{pi32_ps,_pi2ps}", kSse, "ffm", "movsd(a, v.convert:i32(movq.low(b)))"},
  {"_mm_cvtpi32_pd", kSse, "dm", "v.todouble:i32"},
  {"_mm_cvtpi32x2_ps", kSse, "fmm", "v.convert:i32(v.interleave:i64)"},
  {"_mm_cvtp{i,u}16_ps", kSse, "fm", "v.convert:i32(v.{s,z}ext:i16)"},
  {"_mm_cvtp{i,u}8_ps", kSse, "fm", "v.convert:i32(v.{s,z}ext:i16(v.{s,z}ext:i8))"},
  {"_mm_cvtps_pi16", kSse, "mf", "packssdw(cvtps2dq, zero)"},
  {"_mm_cvtps_pi8", kSse, "mf", "packsswb(packssdw(cvtps2dq, zero), zero)"},
  {"_mm_abs_pi{8,16,32}", kSsse3, "mm", "pabs{b,w,d}"},
  {"_mm_{sign_pi8,sign_pi16,sign_pi32,maddubs_pi16,mulhrs_pi16}", kSsse3, "mmm", "p{signb,signw,signd,maddubsw,mulhrsw}"},
  {"_mm_h{add_pi16,add_pi32,adds_pi16,sub_pi16,sub_pi32,subs_pi16}", kSsse3, "mmm", "ph{addw,addd,addsw,subw,subd,subsw}(v.interleave:i64, zero)"},
  {"_mm_shuffle_pi8", kSsse3, "mmm", "pshufb(v.interleave:i64(a, a), b)"},
  {"_mm_alignr_pi8", kSsse3, "mmmn", "psrldq(v.interleave:i64(b, a), c)"},

  // What other built-in functions become. No program can name these.
  {"_prefetch {0,1,2,3}", kSse, "vP", "prefetch{nta,t2,t1,t0}"},
  {"_prefetch for writing", kPrfchw, "vP", "prefetchw"},
  {"_library {roundeven,floor,ceil,trunc,rint,nearbyint}", kSse41, "gg", "roundsd(a, a, {8,9,10,11,4,12})"},
  {"_library {roundeven,floor,ceil,trunc,rint,nearbyint}f", kSse41, "ee", "roundss(a, a, {8,9,10,11,4,12})"},
  {"_library fma{,f}", kFma, "{gggg,eeee}", "vfmadd213s{d,s}"},
};
// clang-format on

/// With each list in braces replaced by one of its members.
std::string member(std::string_view text, size_t number) {
  std::string result;
  for (size_t open; (open = text.find('{')) != std::string_view::npos;) {
    size_t close = text.find('}');
    std::string_view list = text.substr(open + 1, close - open - 1);
    for (size_t i = 0; i < number; ++i) list.remove_prefix(list.find(',') + 1);
    append(result, text.substr(0, open), list.substr(0, list.find(',')));
    text.remove_prefix(close + 1);
  }
  return result += text;
}

std::vector<Intrinsic> listIntrinsics() {
  std::vector<Intrinsic> all;
  for (const Row& row : kRows) {
    for (size_t i = 0; i <= size_t(std::ranges::count(row.name, ',')); ++i) {
      auto add = [&](std::string name) {
        bool isWide = name.starts_with("_mm256");
        if (size_t at = name.find('#'); at != std::string::npos)
          name.replace(at, 1, isWide ? "256" : "128");
        all.push_back({std::move(name), isWide ? row.needs.wide : row.needs.narrow, isWide,
                       member(row.prototype, i), member(row.recipe, i)});
      };
      std::string name = member(row.name, i);
      if (name[0] != '_') add("_mm256_" + name);
      add(name[0] == '_' ? name : "_mm_" + name);
    }
  }
  std::ranges::sort(all, {}, &Intrinsic::name);
  return all;
}

}  // namespace

std::span<const Intrinsic> intrinsics() {
  static const std::vector<Intrinsic> kAll = listIntrinsics();
  return kAll;
}

const Intrinsic* findIntrinsic(std::string_view name) {
  std::span<const Intrinsic> all = intrinsics();
  auto found = std::ranges::lower_bound(all, name, std::less(), &Intrinsic::name);
  return found != all.end() && found->name == name ? &*found : nullptr;
}

}  // namespace minicc::c
