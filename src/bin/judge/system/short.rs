//! The system layer of the short hand-in, for x86-64 Linux. `tools/entry` joins it to the planner.

// The whole hand-in is compiled for AVX2, BMI1, BMI2 and POPCNT, so no Rust runs until the processor
// has been asked. The rest are the functions that the compiler calls. `memcpy` copies backwards by
// words, which is quicker than `rep movsb` for a few bytes, and also serves an overlap upwards.
global_asm!(
    "\
.globl _start,memcpy,memmove,memset,memcmp,bcmp,rust_eh_personality,_Unwind_Resume
_start:mov eax,1;cpuid;not ecx;and ecx,0x18800000;jnz 2f;xgetbv;not eax;test al,6;jnz 2f
mov eax,7;cpuid;not ebx;test ebx,296;jnz 2f;mov rdi,rsp;call {}
2:mov eax,1;mov edi,2;lea rsi,3f;mov edx,16;syscall;mov eax,60;syscall;3:.ascii \"this needs AVX2\\n\"
memmove:cmp rdi,rsi;ja memcpy;mov rax,rdi;mov rcx,rdx;rep movsb;ret
memcpy:mov rax,rdi;5:sub rdx,8;jb 7f;mov rcx,[rsi+rdx];mov [rdi+rdx],rcx;jmp 5b
7:add rdx,8;8:sub rdx,1;jb 6f;mov cl,[rsi+rdx];mov [rdi+rdx],cl;jmp 8b
memset:mov eax,esi;mov rcx,rdx;push rdi;rep stosb;pop rax;ret
memcmp:bcmp:xor eax,eax;mov rcx,rdx;repe cmpsb;seta al;sbb eax,0;neg eax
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

/// Reads (0) or writes (1), and waits for a stream that does not block.
///
/// # Safety
/// The bytes must be valid for that.
unsafe fn transfer(way: usize, stream: usize, bytes: *const u8, length: usize) -> isize {
    loop {
        match call(way as _, stream, bytes as _, length) {
            // A `pollfd` is the stream, and then the event: 1 for input, or 4 for output.
            -11 => call(7, &mut (stream | (1 + 3 * way) << 32) as *mut _ as _, 1, !0),
            count => return count,
        };
    }
}

/// Writes the text to standard output (1) or standard error (2), and exits.
fn exit(stream: usize, text: &str) -> ! {
    let mut text = text.as_bytes();
    // SAFETY: the slice is readable.
    unsafe {
        while let written @ 1.. = transfer(1, stream, text.as_ptr(), text.len()) {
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
    NEXT = core::ptr::addr_of_mut!(ARENA) as _;
    LIMIT = NEXT + (1 << 16);
    let has_file = stack[0] > 1 && *(stack[2] as *const [u8; 2]) != *b"-\0";
    let (file, mut text) =
        (if has_file { call(2, stack[2], 0, 0) } else { 0 }, Vec::with_capacity(1024));
    loop {
        text.reserve(1);
        let length = text.len();
        match transfer(
            0,
            file as _,
            text.spare_capacity_mut().as_mut_ptr().cast(),
            text.capacity() - length,
        ) {
            0 => break,
            count @ 1.. if length < 1 << 26 => text.set_len(length + count as usize),
            _ => exit(2, "cannot read the case\n"),
        }
    }
    match solve(&text) {
        Ok(plan) => exit(1, &plan),
        Err(cause) => exit(2, &cause),
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(2, "internal fault\n")
}

/// Blocks are powers of two, and are kept in a list for their size when freed. They are cut from a
/// small arena, and then from what `brk` gives.
struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;
static mut FREE: [usize; 64] = [0; 64];
static mut NEXT: usize = 0;
static mut LIMIT: usize = 0;
static mut ARENA: [u8; 1 << 16] = [0; 1 << 16];

fn size_class(layout: Layout) -> usize {
    ((layout.size() - 1) | 31).ilog2() as usize + 1
}

// SAFETY: there is one thread, and no reference to the arena is ever made. A block has the layout's
// size and alignment, and is not handed out again until it is freed.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (class, alignment) = (size_class(layout), layout.align().max(32));
        let mut block = FREE[class];
        if block > 0 && block % alignment == 0 {
            FREE[class] = *(block as *const usize);
        } else {
            let room = alignment + (1 << class);
            if LIMIT - NEXT < room {
                NEXT = call(12, 0, 0, 0) as _;
                LIMIT = call(12, (NEXT + room) | 0xFFFF, 0, 0) as _;
                if LIMIT - NEXT < room {
                    exit(2, "out of memory\n");
                }
            }
            block = NEXT.next_multiple_of(alignment);
            NEXT = block + (1 << class);
        }
        block as _
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let class = size_class(layout);
        (*block.cast(), FREE[class]) = (FREE[class], block as usize);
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
