use gridlock_kernel::lanes::{Lanes, WithLanes};
use gridlock_kernel::peel::tile::queue::Queue;
use proptest::prelude::*;

use crate::naive::{backends, seeded};

/// Sets places in order, then takes keys and their places until none is left.
struct Drain<'a>(&'a [(usize, u16)]);

impl WithLanes for Drain<'_> {
    type Output = Vec<(usize, u16)>;

    fn run<L: Lanes>(self) -> Self::Output {
        let mut queue = Queue::<L, 4>::empty();
        self.0.iter().for_each(|&(place, key)| queue.set(place, key));
        let pop =
            || Some(queue.greatest()).filter(|&key| key > 0).map(|key| (queue.remove(key), key));
        std::iter::from_fn(pop).take(65).collect()
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn keys_come_out_as_a_stable_sort_has_them(
        sets in prop::collection::vec((0usize..64, prop_oneof![0u16..4, any::<u16>()]), 0..100)
    ) {
        let mut keys = [0; 64];
        sets.iter().for_each(|&(place, key)| keys[place] = key);
        let mut sorted: Vec<_> = keys.into_iter().enumerate().filter(|&(_, key)| key > 0).collect();
        sorted.sort_by_key(|&(_, key)| std::cmp::Reverse(key));
        for backend in backends() {
            prop_assert_eq!(&backend.run(Drain(&sets)), &sorted);
        }
    }
}
