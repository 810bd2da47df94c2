//! The heap and the `mem*` functions, run as parts of an ordinary program.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#![allow(unsafe_code, dead_code, non_snake_case)]

mod calls;
mod heap;
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod machine;
mod mem;

use std::alloc::Layout;
use std::mem::{MaybeUninit, transmute};

use gridlock::generate::Generator;

#[test]
fn blocks_are_aligned_and_never_overlap() {
    let (mut arena, mut random) = (MaybeUninit::uninit(), Generator::from_seed(1));
    // SAFETY: the arena is dropped last.
    let mut heap = unsafe { heap::Heap::new(arena.as_mut_ptr()) };
    let mut live = Vec::<(&mut [u8], Layout)>::new();
    for number in 0..5000 {
        if random.below(100) < live.len() {
            let (block, layout) = live.swap_remove(random.below(live.len()));
            assert!(block.iter().all(|&byte| byte == layout.size() as u8), "block {number}");
            // SAFETY: it was taken with this layout, and is forgotten.
            unsafe { heap.give_back(block.as_mut_ptr(), layout) };
            continue;
        }
        let (most, align) = (2 << random.below(17), 1 << random.below(8));
        let layout = Layout::from_size_align(1 + random.below(most), align).unwrap();
        let start = heap.take(layout);
        assert!(!start.is_null() && start.addr().is_multiple_of(align));
        // SAFETY: the block has that size, and is filled before it is read.
        let block = unsafe {
            start.write_bytes(layout.size() as u8, layout.size());
            std::slice::from_raw_parts_mut(start, layout.size())
        };
        live.push((block, layout));
    }
}

#[test]
fn a_freed_block_is_used_again() {
    let (mut arena, layout) = (MaybeUninit::uninit(), Layout::new::<[u8; 100]>());
    // SAFETY: the arena is dropped last, and each block goes back with its layout.
    unsafe {
        let mut heap = heap::Heap::new(arena.as_mut_ptr());
        for block in [heap.take(layout), heap.take(layout)] {
            heap.give_back(block, layout);
            assert_eq!(heap.take(layout), block);
        }
    }
}

/// Calls one of the functions, which all take up to three words and return one.
///
/// # Safety
/// The arguments must meet C's contract for it.
unsafe fn call(function: unsafe extern "C" fn(), [a, b, c]: [usize; 3]) -> usize {
    type Function = unsafe extern "C" fn(usize, usize, usize) -> usize;
    // SAFETY: passed on from the caller.
    unsafe { transmute::<unsafe extern "C" fn(), Function>(function)(a, b, c) }
}

#[test]
fn the_mem_functions_agree_with_slices() {
    let mut random = Generator::from_seed(2);
    for _ in 0..20_000 {
        let mut ours: Vec<_> =
            (0..128).map(|_| [0, 1, 1, 1, 1, 1, 1, 200][random.below(8)]).collect();
        ours.push(0u8);
        let (mut naive, [to, from, count]) =
            (ours.clone(), [64; 3].map(|bound| random.below(bound)));
        let base = ours.as_mut_ptr().expose_provenance();
        let arguments = [base + to, base + from, count];
        // SAFETY: every range lies in `ours`, which ends with a NUL. The two ranges of `memcpy` do not overlap.
        unsafe {
            let order = naive[to..to + count].cmp(&naive[from..from + count]);
            assert_eq!((call(mem::memcmp, arguments) as i32).cmp(&0), order);
            assert_eq!(call(mem::bcmp, arguments) as i32 == 0, order.is_eq());
            assert_eq!(
                Some(call(mem::strlen, arguments)),
                naive[to..].iter().position(|&byte| byte == 0)
            );
            let copy = if to.abs_diff(from) < count { mem::memmove } else { mem::memcpy };
            assert_eq!(call(copy, arguments), base + to);
            assert_eq!(call(mem::memset, [base + from, 0x107, count / 2]), base + from);
        }
        naive.copy_within(from..from + count, to);
        naive[from..from + count / 2].fill(7);
        assert_eq!(ours, naive);
    }
}
