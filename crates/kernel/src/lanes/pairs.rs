//! Macros for the back ends in which a vector is a pair of 128-bit halves. Each such back end defines
//! `halves!`, which does the same work on both halves.

/// Defines methods that each apply one intrinsic to two vectors.
macro_rules! lanewise {
    ($($method:ident => $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            halves!(a = self, b = other => $intrinsic(a, b))
        }
    )*};
}

/// Implements operators for `$vector`, each by one intrinsic.
macro_rules! bitwise {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for $vector {
            type Output = Self;
            lanewise!($method => $intrinsic);
        }
    )*};
}

pub(super) use {bitwise, lanewise};
