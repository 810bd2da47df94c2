//! The heap, for one thread.

use core::alloc::Layout;
use core::mem::replace;
use core::ptr;

use super::calls::{ANONYMOUS, READ, WRITE, call, map};
use super::machine::Call;

/// Small blocks are aligned to this. Their sizes are multiples of it up to `FINEST`, and then powers of
/// two.
const GRAIN: usize = 64;
const FINEST: usize = 4096;
const LARGEST_SMALL: usize = 1 << 15;
const CLASSES: usize = FINEST / GRAIN + (LARGEST_SMALL / FINEST).ilog2() as usize;
const ARENA_SIZE: usize = 1 << 20;

/// The first arena, which holds more than a 16×16 case allocates unless a flag is given.
#[repr(align(64))]
pub struct FirstArena {
    _bytes: [u8; 16 << 10],
}

/// Small blocks are cut from an arena, and kept in a list for their size when freed. Larger ones
/// are mapped.
///
/// A writable segment would add 1% to the program's time. So the heap and its first arena lie on
/// the stack, and are found through the register by which a C library finds a thread's data.
#[repr(C)]
pub struct Heap {
    /// The heap's own address. x86-64 can read memory through the heap's register, but cannot read the
    /// register itself.
    own_address: *mut Heap,
    free: [*mut u8; CLASSES],
    /// The part of the arena that is left.
    next: *mut u8,
    left: usize,
}

impl Heap {
    /// # Safety
    /// The arena must outlive the heap, and be for it alone.
    pub unsafe fn new(arena: *mut FirstArena) -> Self {
        Self {
            own_address: ptr::null_mut(),
            free: [ptr::null_mut(); _],
            next: arena.cast(),
            left: size_of::<FirstArena>(),
        }
    }

    /// A block for this layout, whose size must not be 0. It is null if there is no memory.
    #[inline(always)]
    pub fn take(&mut self, layout: Layout) -> *mut u8 {
        let Some((class, size)) = size_class(layout) else { return map_for(layout, 0) };
        let block = self.free[class];
        if !block.is_null() {
            // SAFETY: a free block starts with a link to the next.
            self.free[class] = unsafe { block.cast::<*mut u8>().read() };
            return block;
        }
        if self.left < size {
            let arena = map_zeros(ARENA_SIZE, 0);
            if arena.is_null() {
                return arena;
            }
            (self.next, self.left) = (arena, ARENA_SIZE);
        }
        let block = self.next;
        (self.next, self.left) = (block.wrapping_add(size), self.left - size);
        block
    }

    /// # Safety
    /// The block must have come from [`Self::take`] with this layout, and be no longer in use.
    #[inline(always)]
    pub unsafe fn give_back(&mut self, block: *mut u8, layout: Layout) {
        match size_class(layout) {
            // SAFETY: a large block is a whole mapping.
            None => _ = unsafe { call(Call::Unmap, [block.expose_provenance(), layout.size()]) },
            // The last block goes back to the arena, so that fewer pages are touched.
            Some((_, size)) if block.wrapping_add(size) == self.next => {
                (self.next, self.left) = (block, self.left + size)
            }
            // SAFETY: a small block has room for a link.
            Some((class, _)) => unsafe {
                block.cast::<*mut u8>().write(replace(&mut self.free[class], block))
            },
        }
    }
}

/// The list for blocks of this layout and their size, if they are small.
pub fn size_class(layout: Layout) -> Option<(usize, usize)> {
    match layout.size() {
        size if size > LARGEST_SMALL || layout.align() > GRAIN => None,
        size if size <= FINEST => Some(((size - 1) / GRAIN, size.next_multiple_of(GRAIN))),
        size => Some((
            FINEST / GRAIN + ((size - 1) / FINEST).ilog2() as usize,
            size.next_power_of_two(),
        )),
    }
}

/// Maps a block of zeros for a layout that is not small. It is null if that fails, or if a page's
/// alignment is too little for the layout.
pub fn map_for(layout: Layout, flags: usize) -> *mut u8 {
    if layout.align() > FINEST { ptr::null_mut() } else { map_zeros(layout.size(), flags) }
}

fn map_zeros(size: usize, flags: usize) -> *mut u8 {
    map(size, READ | WRITE, ANONYMOUS | flags, usize::MAX)
}
