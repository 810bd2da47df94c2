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
    .rodata : { *(.rodata .rodata.[!_]* .data.rel.ro .data.rel.ro.*) } :code
    .got : { *(.got .got.*) } :code
    .text : {
        *(.text._start .text.mem* .text.bcmp .text.strlen .text.*gridlock_judge* .text.*__rust_*)
        *(.text.*xgetbv* .text.*drop_in_place* .text.*int_sqrt* .text.*pack_apart* .text.hot)
        /* Then what a wider beam or a larger board adds. */
        *(.text.*raw_vec* .text.*peel_to_a_tile* .text.*4wide* .text.*5aside* .text.*with_avx2*)
        *(.text.*5board* .text.*5array* .text.*fallback*)
        *(.text .text.*)
    } :code
    .tables : { *(.rodata.*) } :code /* the named statics, which only rare input needs */
    .writable : { *(.data .data.* .bss .bss.*) } :code
    ASSERT(SIZEOF(.writable) == 0, "the timed program has no room for a writable static")
}
