//! The SIMD128 back end against the portable one. A panic traps, which fails the run.

#[path = "../tests/kernel/lanes.rs"]
mod lanes;

fn main() {
    assert_eq!(gridlock_kernel::lanes::Backend::detect().name(), "simd128");
    lanes::every_operation_agrees_with_the_portable_one();
}
