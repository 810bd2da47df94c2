//! What the module imports from its worker, and exports to it. Bytes pass through one buffer.
#![allow(unsafe_code)]

use std::sync::Mutex;

// SAFETY: the worker supplies this function with this signature, and it touches none of our memory.
#[link(wasm_import_module = "clock")]
unsafe extern "C" {
    /// The browser's `performance.now()`, in milliseconds.
    safe fn now() -> f64;
}

/// Holds a request, and then its reply.
static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

fn buffer() -> std::sync::MutexGuard<'static, Vec<u8>> {
    BUFFER.lock().expect("a panic ends the worker")
}

/// Makes the buffer as long as a request, which the worker then writes into it.
// SAFETY: no other symbol of the module has this name, or those of the next two functions.
#[unsafe(no_mangle)]
pub extern "C" fn resize_buffer(length: usize) {
    *buffer() = vec![0; length];
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_address() -> *mut u8 {
    buffer().as_mut_ptr()
}

/// Replaces the request in the buffer with its reply, and gives the reply's length.
#[unsafe(no_mangle)]
pub extern "C" fn answer_request() -> usize {
    let mut buffer = buffer();
    *buffer = crate::reply(&buffer, || now()).to_string().into_bytes();
    buffer.len()
}
