/* The timed program's layout. Every mapping and every page fault costs microseconds, so the
   whole program is one read-only mapping, and what a 16x16 case runs comes first, where a single
   fault brings it in. */
ENTRY(_start)

PHDRS {
    code PT_LOAD FILEHDR PHDRS FLAGS(5);
    stack 0x6474E551 FLAGS(6); /* PT_GNU_STACK: the stack is not executable */
}

SECTIONS {
    /DISCARD/ : { *(.data.DW.ref.* .eh_frame .eh_frame_hdr .gcc_except_table* .note.* .comment) }
    . = 0x400000 + SIZEOF_HEADERS;
    .rodata : { *(.rodata .rodata..L* .rodata.cst* .rodata.str* .data.rel.ro .data.rel.ro.*) } :code
    /* gold mislays its entries if these two share a section. */
    .got : { *(.got) } :code
    .got.plt : { *(.got.plt) } :code
    /* The system layer names its hot section. Any other function has a section with its name in it:
       the kernel's `hot`, `warm` and `seldom`, and the code that grows a Vec.
       scripts/check-toolchains.sh holds the hot code to its room. */
    .text : { *(.text.hot) *(.text.*gridlock_kernel*3hot*) *(.text.*RawVecInner*) *(.text.*gridlock_kernel*4warm*) } :code
    .last : { *(.text.*gridlock_kernel*6seldom*) } :code
    .rest : { *(.text .text.*) } :code
    .tables : { *(.rodata.*) } :code /* the named statics, which only rare input needs */
    .writable : { *(.data .data.* .bss .bss.*) } :code
    ASSERT(SIZEOF(.writable) == 0, "the timed program has no room for a writable static")
}
