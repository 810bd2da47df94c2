/* Puts the code that a plain `gridlock solve` runs side by side. A page fault brings in 64 KiB, and
   spread over the program, that code would take thirty more. Each function has a section with its name
   in it. A pattern that matches nothing does no harm. */
SECTIONS {
    .text.solve : {
        *crt1.o(.text)
        *(.text.main .text.*gridlock*6system* .text.*gridlock*8commands3run* .text.*gridlock*commands*solve*)
        *(.text.*gridlock*flags*search* .text.*gridlock*flags*CaseFlags* .text.*gridlock*flags*OverheadFlag*)
        *(.text.*gridlock*flags*ResourceFlags* .text.*gridlock*7measure*)
        *(.text.*gridlock*6search* .text.*gridlock..search* .text.*gridlock*4case* .text.*gridlock*4plan*)
        *(.text.*gridlock_kernel*3hot* .text.*gridlock_kernel*7planner* .text.*gridlock_kernel*5board*)
        *(.text.*gridlock_kernel*6effort* .text.*gridlock_kernel*4step* .text.*gridlock_kernel*5opens*)
        *(.text.*signal_hook* .text.*RawVec* .text.*3std3sys* .text.*3std2io* .text.*3std2fs* .text.*3std3env*)
        *(.text.*clap_lex* .text.*clap_builder*6parser* .text.*clap_builder*7builder*)
    }
} INSERT BEFORE .text;
