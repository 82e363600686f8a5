// The entry point that loader.go describes.
//
// It reads each segment of the program once into anonymous memory, and moves the copy over the
// original. The bytes are the same, so the code keeps running while its own page is replaced,
// and a step that fails only leaves a segment as it was.
//
// The image package recognises the loader by the "Nano" among its first instructions.

#include "textflag.h"

#define SYS_open	2
#define SYS_close	3
#define SYS_mmap	9
#define SYS_mprotect	10
#define SYS_munmap	11
#define SYS_pread64	17
#define SYS_mremap	25
#define SYS_uname	63

#define AT_PHDR		3
#define PT_LOAD		1
#define O_DIRECT	0x4000
#define PAGE		4096

// Offsets in an ELF header and a program header.
#define e_size		64
#define e_phnum		56
#define p_type		0
#define p_flags		4
#define p_offset	8
#define p_vaddr		16
#define p_filesz	32
#define p_size		56

// A copy is built this far above its segment: clear of the program, and equally aligned for huge pages.
#define STAGING		0x20000000

DATA self<>+0(SB)/15, $"/proc/self/exe\x00"
GLOBL self<>(SB), RODATA|NOPTR, $15

TEXT nanos_entry(SB), NOSPLIT|NOFRAME, $0
	LEAQ	-512(SP), DI		// struct utsname; SP itself must reach the runtime untouched
	MOVL	$SYS_uname, AX
	SYSCALL
	CMPL	-512(SP), $0x6f6e614e	// "Nano"
	JNE	start

	// Above SP are argc, argv, the environment and the auxiliary vector.
	MOVQ	(SP), AX
	LEAQ	16(SP)(AX*8), BX
environment:
	ADDQ	$8, BX
	CMPQ	-8(BX), $0
	JNE	environment
auxv:
	CMPQ	(BX), $0
	JEQ	start
	ADDQ	$16, BX
	CMPQ	-16(BX), $AT_PHDR
	JNE	auxv
	MOVQ	-8(BX), BX		// BX: the current program header
	MOVWQZX	(e_phnum-e_size)(BX), R12	// R12: how many headers are left; Go puts them right after the ELF header

	LEAQ	self<>(SB), DI
	MOVL	$O_DIRECT, SI		// read-only, and past the page cache
	MOVL	$SYS_open, AX
	SYSCALL
	TESTQ	AX, AX
	JMI	start
	MOVQ	AX, R13			// R13: the file

segment:
	CMPL	p_type(BX), $PT_LOAD
	JNE	next
	MOVQ	p_vaddr(BX), R14
	ADDQ	$STAGING, R14		// R14: the copy
	MOVQ	p_filesz(BX), R15
	ADDQ	$(PAGE-1), R15
	ANDQ	$-PAGE, R15		// R15: the copy's length

	MOVQ	R14, DI
	MOVQ	R15, SI
	MOVL	$3, DX			// PROT_READ|PROT_WRITE
	MOVL	$0x32, R10		// MAP_PRIVATE|MAP_FIXED|MAP_ANONYMOUS
	MOVQ	$-1, R8
	XORL	R9, R9
	MOVL	$SYS_mmap, AX
	SYSCALL
	CMPQ	AX, R14
	JNE	next

	MOVQ	R13, DI
	MOVQ	R14, SI
	MOVQ	R15, DX
	MOVQ	p_offset(BX), R10
	MOVL	$SYS_pread64, AX
	SYSCALL
	CMPQ	AX, p_filesz(BX)
	JLT	discard

	// What follows the segment in its last page must be zero: it is the start of the BSS.
	MOVQ	p_filesz(BX), DI
	MOVQ	R15, CX
	SUBQ	DI, CX
	ADDQ	R14, DI
	XORL	AX, AX
	REP; STOSB

	// ELF has execute and read as 1 and 4, mprotect the other way round. Every segment is readable.
	MOVL	p_flags(BX), AX
	MOVL	AX, DX
	ANDL	$2, DX
	ANDL	$1, AX
	LEAL	1(DX)(AX*4), DX
	MOVQ	R14, DI
	MOVQ	R15, SI
	MOVL	$SYS_mprotect, AX
	SYSCALL
	TESTQ	AX, AX
	JNE	discard

	MOVQ	R14, DI
	MOVQ	R15, SI
	MOVQ	R15, DX
	MOVL	$3, R10			// MREMAP_MAYMOVE|MREMAP_FIXED
	MOVQ	p_vaddr(BX), R8
	MOVL	$SYS_mremap, AX
	SYSCALL
	CMPQ	AX, p_vaddr(BX)
	JEQ	next

discard:
	MOVQ	R14, DI
	MOVQ	R15, SI
	MOVL	$SYS_munmap, AX
	SYSCALL
next:
	ADDQ	$p_size, BX
	DECQ	R12
	JNE	segment

	MOVQ	R13, DI
	MOVL	$SYS_close, AX
	SYSCALL
start:
	JMP	_rt0_amd64_linux(SB)
