/* For assembly files: marks the object as -fcf-protection says, and gives _CET_ENDBR, which belongs
   at each place where an indirect jump or call may land. */
#if defined __ASSEMBLER__ && !defined _CET_ENDBR

#if defined __CET__ && (__CET__ & 1)
#define _CET_ENDBR endbr64
#else
#define _CET_ENDBR
#endif

#ifdef __CET__
  .pushsection .note.gnu.property, "a", @note
  .balign 8
  .long 4, 16, 5 /* the sizes of the owner and of the property; NT_GNU_PROPERTY_TYPE_0 */
  .asciz "GNU"
  .long 0xc0000002, 4, __CET__ & 3, 0 /* GNU_PROPERTY_X86_FEATURE_1_AND, its size, its bits */
  .popsection
#endif

#endif
