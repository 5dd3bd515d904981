#define ANSWER 44
	.text
	.globl answer
# A comment, which isn't a directive.
answer:	movl $ANSWER, %eax
	ret
	.section .note.GNU-stack,"",@progbits
