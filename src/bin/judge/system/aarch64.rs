//! System calls on aarch64, and the register that holds the heap's address.

use core::arch::asm;

#[derive(Clone, Copy)]
pub enum Call {
    Open = 56,
    Seek = 62,
    Read = 63,
    Write = 64,
    Poll = 73,
    Exit = 94,
    Unmap = 215,
    Map = 222,
}

/// # Safety
/// Any pointer among the arguments must be valid for what the call does with it.
#[inline(always)]
pub unsafe fn call(number: Call, [a, b, c, d, e, f]: [usize; 6]) -> isize {
    let result;
    // SAFETY: the caller vouches for the pointers, and the kernel keeps the other registers.
    unsafe {
        asm!(
            "svc 0",
            in("x8") number as usize, inlateout("x0") a => result,
            in("x1") b, in("x2") c, in("x3") d, in("x4") e, in("x5") f,
            options(nostack),
        );
    }
    result
}

/// # Safety
/// The heap and its arena must stay where they are, for the allocator alone to use. Its
/// first field must be free for its own address.
#[inline(always)]
pub unsafe fn install(heap: *mut u8) {
    // SAFETY: nothing else in the program uses this register.
    unsafe { asm!("msr tpidr_el0, {}", in(reg) heap, options(nostack, preserves_flags)) };
}

/// # Safety
/// The heap must be installed.
#[inline(always)]
pub unsafe fn heap() -> *mut u8 {
    let heap;
    // SAFETY: it only reads a register.
    unsafe {
        asm!("mrs {}, tpidr_el0", out(reg) heap, options(pure, readonly, nostack, preserves_flags))
    };
    heap
}
