//! The system layer of the short entry, for x86-64 Linux. `tools/entry` joins it to the planner.

use core::alloc::{GlobalAlloc, Layout};
use core::arch::{asm, global_asm};
use core::mem::replace;

// The whole entry is compiled for AVX2, BMI1, BMI2 and POPCNT, so no Rust runs until the processor
// has been asked. The rest are the functions that the compiler calls.
global_asm!(
    "\
.globl _start,memcpy,memmove,memset,memcmp,bcmp,rust_eh_personality,_Unwind_Resume
_start:mov eax,1;cpuid;not ecx;and ecx,0x18800000;jnz 2f;xgetbv;not eax;test al,6;jnz 2f
mov eax,7;cpuid;not ebx;test ebx,296;jnz 2f;mov rdi,rsp;call {}
2:mov eax,1;mov edi,2;lea rsi,3f;mov edx,16;syscall;mov eax,60;syscall;3:.ascii \"this needs AVX2\\n\"
memmove:cmp rdi,rsi;ja 4f
memcpy:mov rax,rdi;mov rcx,rdx;rep movsb;ret
4:mov rax,rdi;5:sub rdx,1;jb 6f;mov cl,[rsi+rdx];mov [rdi+rdx],cl;jmp 5b
memset:mov eax,esi;mov rcx,rdx;push rdi;rep stosb;pop rax;ret
memcmp:bcmp:xor eax,eax;mov rcx,rdx;repe cmpsb;seta dl;setb al;sub al,dl;movsx eax,al
rust_eh_personality:_Unwind_Resume:6:ret",
    sym start
);

/// # Safety
/// Any pointer among the arguments must be valid for what the call does with it.
unsafe fn call(mut number: isize, first: usize, second: usize, third: usize) -> isize {
    asm!("syscall", inout("rax") number, in("rdi") first, in("rsi") second, in("rdx") third,
        lateout("rcx") _, lateout("r11") _);
    number
}

/// Writes the text to standard output (1) or standard error (2), and exits.
fn exit(stream: usize, mut text: &[u8]) -> ! {
    // SAFETY: the slice is readable.
    unsafe {
        while let written @ 1.. = call(1, stream, text.as_ptr() as _, text.len()) {
            text = &text[written as _..];
        }
        loop {
            call(60, if stream > 1 || !text.is_empty() { 2 } else { 0 }, 0, 0);
        }
    }
}

/// # Safety
/// `stack` must be as the kernel left it: the count of arguments, then a pointer to each.
unsafe extern "C" fn start(stack: &[usize; 3]) {
    let file = if stack[0] > 1 { call(2, stack[2], 0, 0) } else { 0 };
    // Pages that are never touched cost nothing.
    let mut text = Vec::<u8>::with_capacity(1 << 27);
    loop {
        let end = text.as_mut_ptr().add(text.len());
        match call(0, file as _, end as _, (1 << 27) - text.len()) {
            0 => break,
            count @ 1.. => text.set_len(text.len() + count as usize),
            _ => exit(2, b"cannot read the case\n"),
        }
    }
    match solve(&text) {
        Ok(plan) => exit(1, plan.as_bytes()),
        Err(cause) => exit(2, (String::from(cause) + "\n").as_bytes()),
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(2, b"internal fault\n")
}

/// Blocks are powers of two, cut from the arena, and kept in a list for their size when freed.
struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;
static mut FREE: [*mut u8; 64] = [0 as _; 64];
static mut USED: usize = 0;
static mut ARENA: [u8; 1 << 30] = [0; 1 << 30];

fn size_class(layout: Layout) -> usize {
    (layout.size() - 1 | 63).ilog2() as usize + 1
}

// SAFETY: there is one thread. A block is not handed out again until it is freed, and is aligned
// to 64, more than any type here needs.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = size_class(layout);
        if !FREE[class].is_null() {
            return replace(&mut FREE[class], *FREE[class].cast());
        }
        let first = USED + (ARENA.as_ptr() as usize).wrapping_neg() % 64;
        USED += 1 << class;
        ARENA[first..][..1 << class].as_mut_ptr()
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        *block.cast() = replace(&mut FREE[size_class(layout)], block);
    }
}

/// Rust 1.75 lacks this method.
trait Flatten {
    fn as_flattened(&self) -> &[u16];
}

impl<const N: usize> Flatten for [[u16; 16]; N] {
    fn as_flattened(&self) -> &[u16] {
        // SAFETY: the rows lie one after another.
        unsafe { core::slice::from_raw_parts(self.as_ptr().cast(), 16 * N) }
    }
}
