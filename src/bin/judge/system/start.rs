//! The entry, the panic handler and the global allocator.

use core::alloc::{GlobalAlloc, Layout};
use core::arch::naked_asm;
use core::ffi::{CStr, c_char};

use super::calls::{POPULATE, exit};
use super::heap::{FirstArena, Heap, map_for, size_class};
use super::{complain, machine};

/// The program's entry. It sets the first arena aside on the stack itself, since a Rust function would
/// touch every page of its frame.
#[unsafe(naked)]
#[unsafe(no_mangle)]
#[unsafe(link_section = ".text.hot")]
extern "C" fn _start() -> ! {
    #[cfg(target_arch = "x86_64")]
    naked_asm!("mov rdi, rsp", "sub rsp, {}", "and rsp, -64", "mov rsi, rsp", "call {}", const size_of::<FirstArena>(), sym start);
    #[cfg(target_arch = "aarch64")]
    naked_asm!("mov x0, sp", "sub x1, x0, {}", "and x1, x1, -64", "mov sp, x1", "bl {}", const size_of::<FirstArena>(), sym start);
}

/// # Safety
/// `stack` must be as the kernel left it: the count of arguments, then a pointer to each.
/// The arena must be for this function alone.
#[unsafe(link_section = ".text.hot")]
unsafe extern "C" fn start(stack: *const *const c_char, arena: *mut FirstArena) -> ! {
    // SAFETY: this function never returns, so the arena outlives every allocation.
    let mut heap = unsafe { Heap::new(arena) };
    // SAFETY: so does the heap.
    unsafe { machine::install((&raw mut heap).cast()) };
    // SAFETY: the count comes first.
    let count = unsafe { *stack }.addr();
    // SAFETY: the pointers follow, each to a string that lasts as long as the process.
    exit(crate::run((1..count).map(|index| unsafe { CStr::from_ptr(*stack.add(1 + index)) })))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    complain("gridlock-judge: out of memory, or an internal fault\n");
    exit(2)
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: every block is a whole mapping, or a part of an arena that is not handed out again
// until it is freed. It has the layout's size and alignment.
unsafe impl GlobalAlloc for Allocator {
    #[inline(always)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if size_class(layout).is_none() {
            return map_for(layout, POPULATE);
        }
        // SAFETY: the caller's contract is the same, and a block that is not null has that size.
        unsafe {
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.hot")]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: `start` has installed the heap, and the allocator is never entered twice at once.
        unsafe { (*machine::heap().cast::<Heap>()).take(layout) }
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.hot")]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`, and the caller vouches for the block.
        unsafe { (*machine::heap().cast::<Heap>()).give_back(block, layout) }
    }
}
