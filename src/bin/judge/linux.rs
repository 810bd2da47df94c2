//! What a C library would supply on x86-64 Linux: entry, system calls, memory and `mem*`.
//!
//! The program has one thread and no signal handlers, which every use of the heap relies on.
#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::alloc::{GlobalAlloc, Layout};
use core::arch::{asm, naked_asm};
use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;
use core::{fmt, ptr};

use gridlock_kernel::read::MAX_INPUT;

pub type Argument = &'static CStr;

pub fn bytes(argument: &Argument) -> &[u8] {
    argument.to_bytes()
}

#[derive(Clone, Copy)]
enum Call {
    Read = 0,
    Write = 1,
    Open = 2,
    Poll = 7,
    Map = 9,
    Unmap = 11,
    SetSegment = 158,
    Exit = 231,
}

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
unsafe fn call(number: Call, [first, second, third, fourth]: [usize; 4]) -> Result<usize, Errno> {
    let result: isize;
    // SAFETY: the caller vouches for the pointers, and the clobbers are the kernel's. The last two
    // arguments are read only by `mmap`: no file, and no offset.
    unsafe {
        asm!(
            "syscall",
            inlateout("rax") number as isize => result,
            in("rdi") first, in("rsi") second, in("rdx") third, in("r10") fourth, in("r8") -1isize, in("r9") 0usize,
            lateout("rcx") _, lateout("r11") _,
            options(nostack),
        );
    }
    usize::try_from(result).map_err(|_| Errno(result.unsigned_abs()))
}

/// One read or write, tried again if it is interrupted or the descriptor is not ready.
///
/// # Safety
/// `buffer` must be valid for that call on `length` bytes.
unsafe fn transfer(
    direction: Call,
    descriptor: usize,
    buffer: *const u8,
    length: usize,
) -> Result<usize, Errno> {
    loop {
        // SAFETY: passed on from the caller.
        match unsafe { call(direction, [descriptor, buffer.expose_provenance(), length, 0]) } {
            Err(Errno::INTERRUPTED) => {}
            Err(Errno::WOULD_BLOCK) => {
                let event = if matches!(direction, Call::Read) { 1 } else { 4 };
                let mut request = [descriptor as u32, event];
                // SAFETY: `request` is laid out as one `pollfd`.
                unsafe {
                    call(Call::Poll, [request.as_mut_ptr().expose_provenance(), 1, usize::MAX, 0])
                }?;
            }
            result => return result,
        }
    }
}

/// Reads a file or standard input, stopping once it is past the limit.
pub fn read(file: Option<&Argument>) -> Result<Vec<u8>, Errno> {
    // SAFETY: the name ends with a NUL.
    let open =
        |name: &Argument| unsafe { call(Call::Open, [name.as_ptr().expose_provenance(), 0, 0, 0]) };
    let descriptor = file.map_or(Ok(0), open)?;
    // Enough for a 16×16 case with spaces and CRLF.
    let mut text = Vec::<u8>::with_capacity(1152);
    while text.len() <= MAX_INPUT {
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
    Ok(text)
}

fn write_all(descriptor: usize, mut text: &[u8]) -> Result<(), Errno> {
    while !text.is_empty() {
        // SAFETY: the slice is readable.
        text = &text[unsafe { transfer(Call::Write, descriptor, text.as_ptr(), text.len()) }?..];
    }
    Ok(())
}

/// A reader that has gone away is no fault.
pub fn print(text: &[u8]) -> Result<(), Errno> {
    write_all(1, text)
        .or_else(|error| if error == Errno::BROKEN_PIPE { Ok(()) } else { Err(error) })
}

pub fn complain(message: &str) {
    // There is nowhere left to report a failure.
    let _ = write_all(2, message.as_bytes());
}

fn exit(code: u8) -> ! {
    loop {
        // SAFETY: there are no pointers.
        let _ = unsafe { call(Call::Exit, [code.into(), 0, 0, 0]) };
    }
}

#[unsafe(naked)]
#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    naked_asm!("mov rdi, rsp", "call {}", sym start)
}

/// # Safety
/// `stack` must be as the kernel left it: the count of arguments, then a pointer to each.
unsafe extern "C" fn start(stack: *const *const c_char) -> ! {
    let mut arena = MaybeUninit::<FirstArena>::uninit();
    let mut heap = Heap::new(arena.as_mut_ptr());
    // SAFETY: this function never returns, so both outlive every allocation.
    unsafe { Heap::install(&raw mut heap) };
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

/// Small blocks are multiples of this, and aligned to it.
const GRAIN: usize = 64;
const LARGEST_SMALL: usize = 2048;
const ARENA_SIZE: usize = 1 << 16;

/// All that a 16×16 case allocates.
#[repr(align(64))]
struct FirstArena {
    _bytes: [u8; 3072],
}

/// Small blocks are cut from an arena, and kept in a list for their size when freed. Larger ones
/// are mapped.
///
/// A writable segment would add 1% to the program's time. So the heap and its first arena lie on
/// the stack, and are found through the FS register, as a C library finds a thread's data.
#[repr(C)]
struct Heap {
    own_address: *mut Heap,
    free: [*mut u8; LARGEST_SMALL / GRAIN],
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
    /// The heap and its arena must stay where they are, for the allocator alone to use.
    unsafe fn install(heap: *mut Self) {
        const FS: usize = 0x1002;
        // SAFETY: the caller vouches for the heap, and nothing else in the program uses FS.
        let installed = unsafe {
            (*heap).own_address = heap;
            call(Call::SetSegment, [FS, heap.expose_provenance(), 0, 0])
        };
        assert!(installed.is_ok());
    }

    /// # Safety
    /// No other reference to the heap may be in use.
    unsafe fn current<'a>() -> &'a mut Self {
        let heap: *mut Self;
        // SAFETY: `start` installs the heap before anything allocates, and its first field is its address.
        unsafe {
            asm!("mov {}, fs:0", out(reg) heap, options(pure, readonly, nostack, preserves_flags));
            &mut *heap
        }
    }
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// The list for blocks of this layout, if they are small.
fn size_class(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST_SMALL && layout.align() <= GRAIN).then(|| (layout.size() - 1) / GRAIN)
}

fn map(size: usize) -> *mut u8 {
    const READ_WRITE: usize = 0x3;
    const PRIVATE_ANONYMOUS: usize = 0x22;
    // SAFETY: a new mapping at an address of the kernel's choice disturbs nothing.
    unsafe { call(Call::Map, [0, size, READ_WRITE, PRIVATE_ANONYMOUS]) }
        .map_or(ptr::null_mut(), ptr::with_exposed_provenance_mut)
}

// SAFETY: every block is a whole mapping, or a part of an arena that is not handed out again
// until it is freed. Mappings are aligned to a page, more than any type here needs.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(class) = size_class(layout) else { return map(layout.size()) };
        let size = (class + 1) * GRAIN;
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
                let arena = map(ARENA_SIZE);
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

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is ours again: a large one is a whole mapping, and a small one has room
        // for a link. The allocator is never entered twice at once.
        unsafe {
            let Some(class) = size_class(layout) else {
                let _ = call(Call::Unmap, [block.expose_provenance(), layout.size(), 0, 0]);
                return;
            };
            let (heap, size) = (Heap::current(), (class + 1) * GRAIN);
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
/// turn a loop that copies bytes into a call to the very function being defined.
macro_rules! runtime {
    ($($name:ident: $($line:literal)*;)*) => {$(
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            naked_asm!($($line),*)
        }
    )*};
}

runtime! {
    memcpy: "mov rax, rdi" "mov rcx, rdx" "rep movsb" "ret";
    memmove: "mov rax, rdi" "mov rcx, rdx" "cmp rdi, rsi" "jbe 2f"
        "lea rdi, [rdi + rdx - 1]" "lea rsi, [rsi + rdx - 1]" "std" "2:" "rep movsb" "cld" "ret";
    memset: "mov r8, rdi" "mov eax, esi" "mov rcx, rdx" "rep stosb" "mov rax, r8" "ret";
    memcmp: "xor eax, eax" "mov rcx, rdx" "repe cmpsb" "je 2f" "sbb eax, eax" "or eax, 1" "neg eax" "2:" "ret";
    bcmp: "jmp memcmp";
    strlen: "mov rax, -1" "2:" "inc rax" "cmp byte ptr [rdi + rax], 0" "jne 2b" "ret";
    // Named by the precompiled `alloc`, and never reached, as nothing unwinds.
    rust_eh_personality: "ud2";
    _Unwind_Resume: "ud2";
}
