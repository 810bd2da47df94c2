//! What a C library would supply on Linux: entry, system calls, memory and `mem*`. All that differs
//! between x86-64 and aarch64 is in the two `machine` modules at the end.
//!
//! The program has one thread and no signal handlers, which every use of the heap relies on.
//! Each `link_section` names one that holds only code.
#![allow(unsafe_code)]

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;
use core::{fmt, ptr, slice};

use crate::MAX_INPUT;

pub type Argument = &'static CStr;
pub type Error = Errno;

pub fn bytes(argument: &Argument) -> &[u8] {
    argument.to_bytes()
}

use machine::Call;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Errno(usize);

impl Errno {
    const INTERRUPTED: Self = Self(4);
    const WOULD_BLOCK: Self = Self(11);
    const BROKEN_PIPE: Self = Self(32);
}

impl fmt::Display for Errno {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.0 {
            2 => "No such file or directory",
            9 => "Bad file descriptor",
            13 => "Permission denied",
            21 => "Is a directory",
            28 => "No space left on device",
            _ => "The system refused",
        };
        write!(out, "{cause} (os error {})", self.0)
    }
}

/// # Safety
/// Any pointer among the arguments must be valid for what the call does with it.
#[inline(always)]
unsafe fn call<const COUNT: usize>(
    number: Call,
    arguments: [usize; COUNT],
) -> Result<usize, Errno> {
    let mut all = [0; 6];
    all[..COUNT].copy_from_slice(&arguments);
    // SAFETY: passed on from the caller.
    let result = unsafe { machine::call(number, all) };
    usize::try_from(result).map_err(|_| Errno(result.unsigned_abs()))
}

/// One read or write, tried again if it is interrupted or the descriptor is not ready.
///
/// # Safety
/// `buffer` must be valid for that call on `length` bytes.
#[inline(always)]
unsafe fn transfer(
    direction: Call,
    descriptor: usize,
    buffer: *const u8,
    length: usize,
) -> Result<usize, Errno> {
    loop {
        // SAFETY: passed on from the caller.
        match unsafe { call(direction, [descriptor, buffer.expose_provenance(), length]) } {
            Err(Errno::INTERRUPTED) => {}
            Err(Errno::WOULD_BLOCK) => {
                let event = if matches!(direction, Call::Read) { 1 } else { 4 };
                let mut request = [descriptor as u32, event];
                // SAFETY: `request` is laid out as one `pollfd`, and there is no timeout.
                unsafe { call(Call::Poll, [request.as_mut_ptr().expose_provenance(), 1]) }?;
            }
            result => return result,
        }
    }
}

/// Reads a file or standard input, stopping once it is past the limit.
#[inline(always)]
pub fn read(file: Option<&Argument>) -> Result<Cow<'static, [u8]>, Errno> {
    const CURRENT_FOLDER: usize = -100isize as usize;
    // SAFETY: the name ends with a NUL.
    let open = |name: &Argument| unsafe {
        call(Call::Open, [CURRENT_FOLDER, name.as_ptr().expose_provenance()])
    };
    let descriptor = file.map_or(Ok(0), open)?;
    // Enough for a 16×16 case with spaces and CRLF.
    const FIRST_READ: usize = 1152;
    let mut text = Vec::<u8>::with_capacity(FIRST_READ);
    while text.len() <= MAX_INPUT {
        if text.len() == FIRST_READ
            && let Some(whole) = map_file(descriptor, text.len())
        {
            return Ok(Cow::Borrowed(whole));
        }
        text.reserve(1);
        let spare = text.spare_capacity_mut();
        let room = spare.len().min(1 << 20);
        // SAFETY: the spare capacity has that much room.
        match unsafe { transfer(Call::Read, descriptor, spare.as_mut_ptr().cast(), room) }? {
            0 => break,
            // SAFETY: the kernel has filled so many more bytes.
            count => unsafe { text.set_len(text.len() + count) },
        }
    }
    Ok(Cow::Owned(text))
}

/// The rest of a regular file, from the `taken` bytes that were just read. Mapping it saves a
/// copy, and a page fault for every 4 KiB. `None` leaves the descriptor as it was.
#[inline(never)]
#[unsafe(link_section = ".text.hot")]
fn map_file(descriptor: usize, taken: usize) -> Option<&'static [u8]> {
    const FROM_START: usize = 0;
    const FROM_HERE: usize = 1;
    const FROM_END: usize = 2;
    // SAFETY: there are no pointers.
    let seek = |offset, whence| unsafe { call(Call::Seek, [descriptor, offset, whence]) }.ok();
    let (here, end) = (seek(0, FROM_HERE)?, seek(0, FROM_END)?);
    let is_whole = (taken..=end).contains(&here) && end <= MAX_INPUT;
    let Some(file) =
        is_whole.then(|| map(end, READ, POPULATE, descriptor)).filter(|file| !file.is_null())
    else {
        return seek(here, FROM_START).and(None);
    };
    // SAFETY: the mapping has `end` bytes and is never removed. Like any reader of a mapped file,
    // we count on nobody changing the case while it is being solved.
    Some(unsafe { &slice::from_raw_parts(file, end)[here - taken..] })
}

#[inline(never)]
#[unsafe(link_section = ".text.hot")]
fn write_all(descriptor: usize, mut text: &[u8]) -> Result<(), Errno> {
    while !text.is_empty() {
        // SAFETY: the slice is readable.
        text = &text[unsafe { transfer(Call::Write, descriptor, text.as_ptr(), text.len()) }?..];
    }
    Ok(())
}

/// If the reader has gone away, SIGPIPE ends the program quietly, as a handler would cost a system
/// call. Where that signal is ignored, the lost reader is no fault either.
#[inline(always)]
pub fn print(text: &[u8]) -> Result<(), Errno> {
    write_all(1, text)
        .or_else(|error| if error == Errno::BROKEN_PIPE { Ok(()) } else { Err(error) })
}

pub fn complain(message: &str) {
    // There is nowhere left to report a failure.
    let _ = write_all(2, message.as_bytes());
}

#[inline(always)]
fn exit(code: u8) -> ! {
    loop {
        // SAFETY: there are no pointers.
        let _ = unsafe { call(Call::Exit, [code.into()]) };
    }
}

/// # Safety
/// `stack` must be as the kernel left it: the count of arguments, then a pointer to each.
#[unsafe(link_section = ".text.hot")]
unsafe extern "C" fn start(stack: *const *const c_char) -> ! {
    let mut arena = MaybeUninit::<FirstArena>::uninit();
    let mut heap = Heap::new(arena.as_mut_ptr());
    // SAFETY: this function never returns, so both outlive every allocation.
    unsafe { machine::install(&raw mut heap) };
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

/// Small blocks are aligned to this. They are multiples of it up to `FINEST`, and then powers of two.
const GRAIN: usize = 64;
const FINEST: usize = 4096;
const LARGEST_SMALL: usize = 1 << 15;
const CLASSES: usize = FINEST / GRAIN + (LARGEST_SMALL / FINEST).ilog2() as usize;
const ARENA_SIZE: usize = 1 << 20;

/// All that a 16×16 case allocates without a flag.
#[repr(align(64))]
struct FirstArena {
    _bytes: [u8; 6144],
}

/// Small blocks are cut from an arena, and kept in a list for their size when freed. Larger ones
/// are mapped.
///
/// A writable segment would add 1% to the program's time. So the heap and its first arena lie on
/// the stack, and are found through the register by which a C library finds a thread's data.
#[repr(C)]
struct Heap {
    /// x86-64 can read through that register, but cannot read the register.
    own_address: *mut Heap,
    free: [*mut u8; CLASSES],
    /// The part of the arena that is left.
    next: *mut u8,
    left: usize,
}

impl Heap {
    fn new(arena: *mut FirstArena) -> Self {
        Self {
            own_address: ptr::null_mut(),
            free: [ptr::null_mut(); _],
            next: arena.cast(),
            left: size_of::<FirstArena>(),
        }
    }

    /// # Safety
    /// No other reference to the heap may be in use.
    #[inline(always)]
    unsafe fn current<'a>() -> &'a mut Self {
        // SAFETY: `start` installs the heap before anything allocates.
        unsafe { &mut *machine::heap() }
    }
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// The list for blocks of this layout and their size, if they are small.
fn size_class(layout: Layout) -> Option<(usize, usize)> {
    match layout.size() {
        size if size > LARGEST_SMALL || layout.align() > GRAIN => None,
        size if size <= FINEST => Some(((size - 1) / GRAIN, size.next_multiple_of(GRAIN))),
        size => Some((
            FINEST / GRAIN + ((size - 1) / FINEST).ilog2() as usize,
            size.next_power_of_two(),
        )),
    }
}

const READ: usize = 0x1;
const WRITE: usize = 0x2;
const ANONYMOUS: usize = 0x20;
/// Brings all the pages in at once, which is cheaper than a fault for each.
const POPULATE: usize = 0x8000;

/// A private mapping, or null.
fn map(size: usize, access: usize, flags: usize, descriptor: usize) -> *mut u8 {
    const PRIVATE: usize = 0x2;
    // SAFETY: a new mapping at an address of the kernel's choice disturbs nothing.
    unsafe { call(Call::Map, [0, size, access, PRIVATE | flags, descriptor]) }
        .map_or(ptr::null_mut(), ptr::with_exposed_provenance_mut)
}

fn map_zeros(size: usize, flags: usize) -> *mut u8 {
    map(size, READ | WRITE, ANONYMOUS | flags, usize::MAX)
}

// SAFETY: every block is a whole mapping, or a part of an arena that is not handed out again
// until it is freed. Mappings are aligned to a page, more than any type here needs.
unsafe impl GlobalAlloc for Allocator {
    #[inline(always)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if size_class(layout).is_none() {
            return map_zeros(layout.size(), POPULATE);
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
        let Some((class, size)) = size_class(layout) else { return map_zeros(layout.size(), 0) };
        // SAFETY: the allocator is never entered twice at once, a free block starts with a link to
        // the next, and `left` bytes follow `next`.
        unsafe {
            let heap = Heap::current();
            let block = heap.free[class];
            if !block.is_null() {
                heap.free[class] = block.cast::<*mut u8>().read();
                return block;
            }
            if heap.left < size {
                let arena = map_zeros(ARENA_SIZE, 0);
                if arena.is_null() {
                    return arena;
                }
                (heap.next, heap.left) = (arena, ARENA_SIZE);
            }
            let block = heap.next;
            (heap.next, heap.left) = (block.add(size), heap.left - size);
            block
        }
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.hot")]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is ours again: a large one is a whole mapping, and a small one has room
        // for a link. The allocator is never entered twice at once.
        unsafe {
            let Some((class, size)) = size_class(layout) else {
                let _ = call(Call::Unmap, [block.expose_provenance(), layout.size()]);
                return;
            };
            let heap = Heap::current();
            if block.add(size) == heap.next {
                // The last block goes back to the arena, so that fewer pages are touched.
                (heap.next, heap.left) = (block, heap.left + size);
            } else {
                block.cast::<*mut u8>().write(heap.free[class]);
                heap.free[class] = block;
            }
        }
    }
}

/// Functions that the compiler calls, with C's contracts. They are in assembly, since it would
/// make of a loop that copies bytes a call to the very function being defined.
macro_rules! runtime {
    ($($name:ident: $($line:literal)*;)*) => {$(
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        #[unsafe(link_section = ".text.hot")]
        unsafe extern "C" fn $name() {
            core::arch::naked_asm!($($line),*)
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod machine {
    use core::arch::{asm, naked_asm};

    use super::Heap;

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

    #[unsafe(naked)]
    #[unsafe(no_mangle)]
    #[unsafe(link_section = ".text.hot")]
    extern "C" fn _start() -> ! {
        naked_asm!("mov rdi, rsp", "call {}", sym super::start)
    }

    /// # Safety
    /// As for [`super::call`].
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
    /// The heap and its arena must stay where they are, for the allocator alone to use.
    #[inline(always)]
    pub unsafe fn install(heap: *mut Heap) {
        const FS: usize = 0x1002;
        // SAFETY: the caller vouches for the heap, and nothing else in the program uses FS.
        let installed = unsafe {
            (*heap).own_address = heap;
            super::call(Call::SetSegment, [FS, heap.expose_provenance()])
        };
        assert!(installed.is_ok());
    }

    /// # Safety
    /// The heap must be installed.
    #[inline(always)]
    pub unsafe fn heap() -> *mut Heap {
        let heap;
        // SAFETY: the heap's first field is its address.
        unsafe {
            asm!("mov {}, fs:0", out(reg) heap, options(pure, readonly, nostack, preserves_flags))
        };
        heap
    }

    runtime! {
        memcpy: "mov rax, rdi" "mov rcx, rdx" "rep movsb" "ret";
        // Backwards, `rep movsb` takes a cycle a byte, and a beam's list is always shifted that way.
        memmove: "cmp rdi, rsi" "jbe memcpy" "mov rax, rdi" "jmp 3f"
            "2:" "mov rcx, [rsi + rdx]" "mov [rdi + rdx], rcx" "3:" "sub rdx, 8" "jae 2b" "add rdx, 8" "jz 5f"
            "4:" "mov cl, [rsi + rdx - 1]" "mov [rdi + rdx - 1], cl" "dec rdx" "jnz 4b" "5:" "ret";
        memset: "mov r8, rdi" "mov eax, esi" "mov rcx, rdx" "rep stosb" "mov rax, r8" "ret";
        memcmp: "xor eax, eax" "mov rcx, rdx" "repe cmpsb" "je 2f" "sbb eax, eax" "or eax, 1" "neg eax" "2:" "ret";
        bcmp: "jmp memcmp";
        strlen: "mov rax, -1" "2:" "inc rax" "cmp byte ptr [rdi + rax], 0" "jne 2b" "ret";
        // Named by the precompiled `alloc`, and never reached, as nothing unwinds.
        rust_eh_personality: "ud2";
        _Unwind_Resume: "ud2";
    }
}

#[cfg(target_arch = "aarch64")]
mod machine {
    use core::arch::{asm, naked_asm};

    use super::Heap;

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

    #[unsafe(naked)]
    #[unsafe(no_mangle)]
    #[unsafe(link_section = ".text.hot")]
    extern "C" fn _start() -> ! {
        naked_asm!("mov x0, sp", "bl {}", sym super::start)
    }

    /// # Safety
    /// As for [`super::call`].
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
    /// The heap and its arena must stay where they are, for the allocator alone to use.
    #[inline(always)]
    pub unsafe fn install(heap: *mut Heap) {
        // SAFETY: nothing else in the program uses this register.
        unsafe { asm!("msr tpidr_el0, {}", in(reg) heap, options(nostack, preserves_flags)) };
    }

    /// # Safety
    /// The heap must be installed.
    #[inline(always)]
    pub unsafe fn heap() -> *mut Heap {
        let heap;
        // SAFETY: it only reads a register.
        unsafe {
            asm!("mrs {}, tpidr_el0", out(reg) heap, options(pure, readonly, nostack, preserves_flags))
        };
        heap
    }

    // Each goes by 16 bytes while it can, and then by single ones.
    runtime! {
        memcpy: "mov x3, x0" "b 3f" "2:" "ldr q0, [x1], 16" "str q0, [x3], 16" "3:" "subs x2, x2, 16" "b.hs 2b"
            "adds x2, x2, 16" "b.eq 5f" "4:" "ldrb w4, [x1], 1" "strb w4, [x3], 1" "subs x2, x2, 1" "b.ne 4b" "5:" "ret";
        memmove: "cmp x0, x1" "b.hi 3f" "b memcpy" "2:" "ldr q0, [x1, x2]" "str q0, [x0, x2]" "3:" "subs x2, x2, 16" "b.hs 2b"
            "adds x2, x2, 16" "b.eq 5f" "4:" "subs x2, x2, 1" "ldrb w4, [x1, x2]" "strb w4, [x0, x2]" "b.ne 4b" "5:" "ret";
        memset: "dup v0.16b, w1" "b 3f" "2:" "str q0, [x0, x2]" "3:" "subs x2, x2, 16" "b.hs 2b"
            "adds x2, x2, 16" "b.eq 5f" "4:" "subs x2, x2, 1" "strb w1, [x0, x2]" "b.ne 4b" "5:" "ret";
        memcmp: "mov w3, 0" "2:" "subs x2, x2, 1" "b.lo 3f" "ldrb w3, [x0], 1" "ldrb w4, [x1], 1" "subs w3, w3, w4" "b.eq 2b"
            "3:" "mov w0, w3" "ret";
        bcmp: "b memcmp";
        strlen: "mov x1, -1" "2:" "add x1, x1, 1" "ldrb w2, [x0, x1]" "cbnz w2, 2b" "mov x0, x1" "ret";
        // Named by the precompiled `alloc`, and never reached, as nothing unwinds.
        rust_eh_personality: "brk 0";
        _Unwind_Resume: "brk 0";
    }
}
