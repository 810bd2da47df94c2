//! A hand-in for "Help Santa unlock his present vault!", from the gridlock project (MIT licence).
//! The line above builds it on x86-64 or aarch64 Linux, with Rust 1.94 or later.
//!
//!     ./entry < case.txt
//!
//! The input is the start and then the target: square boards of 0s and 1s, one above the other or side
//! by side, in UTF-8. Blanks, commas, brackets, labels and a leading side length are optional.
//!
//! The output has one step a line: `OP TOP LEFT BOTTOM RIGHT [AMOUNT]`. The four numbers are the
//! corners of a block. Rows and columns count from 0, and both corners are inside the block.
//!
//!     rotate-right, rotate-left    a quarter turn, clockwise or anticlockwise
//!     rotate-180                   a half turn
//!     cycle-right, cycle-left      every row moves by AMOUNT and wraps within the block
//!     cycle-down, cycle-up         every column moves by AMOUNT and wraps within the block
//!     flip-horizontal              mirrors left and right
//!     flip-vertical                mirrors top and bottom
//!     flip-diagonal                transposes
//!     flip-antidiagonal            mirrors in the other diagonal
//!
//! The program is at the end. It peels the box of wrong cells from its edges: see `planner`.
#![no_std]
#![no_main]
#![allow(dead_code, unused_imports)]

extern crate alloc;
