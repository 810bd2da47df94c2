//! System calls on x86-64, and the register that holds the heap's address.

use core::arch::asm;

#[derive(Clone, Copy)]
pub enum Call {
    Read = 0,
    Write = 1,
    Seek = 8,
    Map = 9,
    Unmap = 11,
    SetSegment = 158,
    Exit = 231,
    Open = 257,
    Poll = 271,
}

/// # Safety
/// Any pointer among the arguments must be valid for what the call does with it.
#[inline(always)]
pub unsafe fn call(number: Call, [a, b, c, d, e, f]: [usize; 6]) -> isize {
    let result;
    // SAFETY: the caller vouches for the pointers, and the clobbers are the kernel's.
    unsafe {
        asm!(
            "syscall",
            inlateout("rax") number as isize => result,
            in("rdi") a, in("rsi") b, in("rdx") c, in("r10") d, in("r8") e, in("r9") f,
            lateout("rcx") _, lateout("r11") _,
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
    const FS: usize = 0x1002;
    // SAFETY: the caller vouches for the heap, and nothing else in the program uses FS.
    let installed = unsafe {
        heap.cast::<*mut u8>().write(heap);
        call(Call::SetSegment, [FS, heap.expose_provenance(), 0, 0, 0, 0])
    };
    assert!(installed == 0);
}

/// # Safety
/// The heap must be installed.
#[inline(always)]
pub unsafe fn heap() -> *mut u8 {
    let heap;
    // SAFETY: the heap's first field is its address.
    unsafe {
        asm!("mov {}, fs:0", out(reg) heap, options(pure, readonly, nostack, preserves_flags))
    };
    heap
}
