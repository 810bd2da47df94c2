//! Functions that the compiler calls, with C's contracts. They are in assembly, since the compiler
//! would turn a loop that copies bytes into a call to the very function being defined.

/// Defines functions, each from its name, any function that it jumps to, and its instructions.
macro_rules! runtime {
    ($($name:ident $(($other:ident))?: $($line:literal)*;)*) => {$(
        #[unsafe(naked)]
        #[cfg_attr(not(test), unsafe(no_mangle))]
        #[unsafe(link_section = ".text.hot")]
        pub unsafe extern "C" fn $name() {
            core::arch::naked_asm!($($line,)* $(sym $other)?)
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
runtime! {
    memcpy: "mov rax, rdi" "mov rcx, rdx" "rep movsb" "ret";
    // Backwards, `rep movsb` takes a cycle a byte, and a beam's list is always shifted that way.
    memmove(memcpy): "cmp rdi, rsi" "jbe {0}" "mov rax, rdi" "jmp 3f"
        "2:" "mov rcx, [rsi + rdx]" "mov [rdi + rdx], rcx" "3:" "sub rdx, 8" "jae 2b" "add rdx, 8" "jz 5f"
        "4:" "mov cl, [rsi + rdx - 1]" "mov [rdi + rdx - 1], cl" "dec rdx" "jnz 4b" "5:" "ret";
    memset: "mov r8, rdi" "mov eax, esi" "mov rcx, rdx" "rep stosb" "mov rax, r8" "ret";
    memcmp: "xor eax, eax" "mov rcx, rdx" "repe cmpsb" "je 2f" "sbb eax, eax" "or eax, 1" "neg eax" "2:" "ret";
    bcmp(memcmp): "jmp {0}";
    strlen: "mov rax, -1" "2:" "inc rax" "cmp byte ptr [rdi + rax], 0" "jne 2b" "ret";
    // The precompiled `alloc` names these, but they are never reached, as nothing unwinds.
    rust_eh_personality: "ud2";
    _Unwind_Resume: "ud2";
}

// Each function goes by 16 bytes while it can, and then by single bytes.
#[cfg(target_arch = "aarch64")]
runtime! {
    memcpy: "mov x3, x0" "b 3f" "2:" "ldr q0, [x1], 16" "str q0, [x3], 16" "3:" "subs x2, x2, 16" "b.hs 2b"
        "adds x2, x2, 16" "b.eq 5f" "4:" "ldrb w4, [x1], 1" "strb w4, [x3], 1" "subs x2, x2, 1" "b.ne 4b" "5:" "ret";
    memmove(memcpy): "cmp x0, x1" "b.hi 3f" "b {0}" "2:" "ldr q0, [x1, x2]" "str q0, [x0, x2]" "3:" "subs x2, x2, 16" "b.hs 2b"
        "adds x2, x2, 16" "b.eq 5f" "4:" "subs x2, x2, 1" "ldrb w4, [x1, x2]" "strb w4, [x0, x2]" "b.ne 4b" "5:" "ret";
    memset: "dup v0.16b, w1" "b 3f" "2:" "str q0, [x0, x2]" "3:" "subs x2, x2, 16" "b.hs 2b"
        "adds x2, x2, 16" "b.eq 5f" "4:" "subs x2, x2, 1" "strb w1, [x0, x2]" "b.ne 4b" "5:" "ret";
    memcmp: "mov w3, 0" "2:" "subs x2, x2, 1" "b.lo 3f" "ldrb w3, [x0], 1" "ldrb w4, [x1], 1" "subs w3, w3, w4" "b.eq 2b"
        "3:" "mov w0, w3" "ret";
    bcmp(memcmp): "b {0}";
    strlen: "mov x1, -1" "2:" "add x1, x1, 1" "ldrb w2, [x0, x1]" "cbnz w2, 2b" "mov x0, x1" "ret";
    // The precompiled `alloc` names these, but they are never reached, as nothing unwinds.
    rust_eh_personality: "brk 0";
    _Unwind_Resume: "brk 0";
}
