/* Puts the code that a plain `gridlock solve` runs side by side. A page fault brings in 64 KiB, and
   spread over the program, that code would take twenty more. Each Rust function has a section with
   its name in it. A pattern that matches nothing does no harm.

   `perf record -e page-faults -c 1 gridlock solve` shows what has strayed. */
SECTIONS {
    /* The C library's large parts for text, for the network and for loading code. A section goes where it first matches. */
    .text.rare : {
        *libc.a:*conv*(.text) *libc.a:*printf*(.text) *libc.a:*scanf*(.text) *libc.a:*fileops.o(.text) *libc.a:wgenops.o(.text)
        *libc.a:str*-sse2*(.text) *libc.a:*locale*(.text) *libc.a:*gettext*(.text) *libc.a:loadmsgcat.o(.text) *libc.a:plural*(.text)
        *libc.a:res*(.text) *libc.a:dns-*(.text) *libc.a:ns*(.text) *libc.a:files-*(.text) *libc.a:if*(.text) *libc.a:*_r.o(.text)
        *libc.a:dl-reloc.o(.text) *libc.a:dl-open.o(.text) *libc.a:dl-close.o(.text) *libc.a:dl-deps.o(.text) *libc.a:pthread_create.o(.text)
    }
    .text.solve : {
        /* The rest of the C library, whose start calls into most of it. */
        *crt1.o(.text) *crtbegin*.o(.text) *libgcc_eh.a:unwind-dw2-fde*(.text)
        *libc.a:*(.text) *libc.a:mem*unaligned-erms.o(.text*) *libc.a:memcmp-*movbe.o(.text*)
        *libc.a:strlen-*(.text*) *libc.a:strrchr-*(.text*)
        *libm*.a:e_*(.text) *libm*.a:s_sin.o(.text)

        /* The command, the search and the planner. */
        *(.text.main .text.*gridlock*6system* .text.*BlockingFile* .text.*5solve5Flags3run* .text.*5solve5Solve3run*)
        *(.text.*7measure7figures* .text.*10statistics6median* .text.*gridlock4case* .text.*gridlock4plan*)
        *(.text.*6search6Search* .text.*6search6ladder* .text.*6search6peeler* .text.*6search6memory* .text.*one_move*)
        *(.text.*8isometry5parts* .text.*search..scheduler..Steady* .text.*search..monitor* .text.*search..meet*)
        *(.text.*gridlock_kernel*3hot* .text.*gridlock_kernel7planner*7collect* .text.*12steps_within*)
        *(.text.*5Board4make* .text.*7Backend6detect* .text.*Portable*10transposed*)

        /* What those use of Rust's own library. */
        *(.text.*signal_hook* .text.*___rust_* .text.*raw_vec* .text.*3std4sync* .text.*MutexGuard* .text.*6FnOnce9call_once*)
        *(.text.*3std3sys*4time* .text.*3std3sys*4once* .text.*3std3sys2fs* .text.*3std3sys4args* .text.*3std2os2fd* .text.*4Path*2eq*)
        *(.text.*4core3fmt5write* .text.*Formatter*pad* .text.*5alloc3fmt* .text.*4core4time* .text.*3num3imp* .text.*9from_utf8*)
        *(.text.*fmt5Write9write_str* .text.*4core3fmtRe* .text.*RF*T*core..fmt..Display* .text.*vec..Vec*drop..Drop*)
        *(.text.*Flatten*4next* .text.*FlattenCompat* .text.*8Iterator*5check* .text.*8Iterator4fold*)
    }
} INSERT BEFORE .text;
