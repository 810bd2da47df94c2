//! Stand-ins whose targets are designs.

use gridlock::{Board, Case, Effort, Family, Heuristics, Search};

use crate::Desk;

#[test]
fn a_seed_gives_the_same_design_in_every_release() {
    let all =
        "for f in random block blobs tiling designed; do gridlock gen --family $f --seed 1; done";
    assert_eq!(
        format!("{:x}", md5::compute(Desk::new().out(all))),
        "9f864c8048b394918d36e7326e357323"
    );
}

#[test]
fn designs_have_their_shapes_at_every_size_and_density() {
    let is_periodic = |board: &Board| {
        let rows: Vec<_> = board.rows().collect();
        rows[..8] == rows[8..] && rows.iter().all(|row| row[..8] == row[8..])
    };
    let runs = |row: Vec<bool>| row.chunk_by(bool::eq).filter(|run| run[0]).count();
    for seed in 0..100 {
        let target = |family| Case::of_family(family, 16, 64, seed).unwrap().target();
        assert!(is_periodic(&target(Family::Tiling)) && !is_periodic(&target(Family::Random)));
        assert!(target(Family::Block).rows().all(|row| runs(row) <= 1));
        assert!(target(Family::Blobs).rows().all(|row| runs(row) <= 4));
        let size = 1 + seed as usize % 9;
        for ones in [0, 1, seed as usize % (size * size), size * size] {
            let case = Case::of_family(Family::Designed, size, ones, seed).unwrap();
            assert_eq!(case.target().to_string().matches('1').count(), ones);
        }
    }
}

#[test]
fn counting_roughness_shortens_the_plans_for_designs() {
    let steps = |config: &str| -> usize {
        let search = Search::new(Effort::Beam(4)).heuristics(Heuristics::read(config).unwrap());
        let case = |seed| Case::of_family(Family::Block, 16, 64, seed).unwrap();
        (0..60).map(|seed| search.run(&case(seed)).unwrap().steps()).sum()
    };
    let blind = "rough-gap = 0\nrough-gap-squared = 0\nsmooth-worth = 0\nsmooth-height-worth = 0";
    assert!(100 * steps("") < 96 * steps(blind));
}

#[test]
fn every_command_that_draws_cases_takes_a_family_or_a_target() {
    let desk = Desk::new();
    desk.out("tail -4 small.txt > goal");
    for (flags, family) in [("--size 8 --family blobs", "blobs"), ("--target goal", "target ")] {
        let steps =
            desk.out(&format!("gridlock gen {flags} --seed 3 | gridlock solve")).lines().count();
        let report = desk.json(&format!("gridlock eval {flags} --seeds 3 --json 2> said"));
        assert!(report["rows"][0]["steps"] == steps as f64 && desk.read("said").contains(family));
        desk.out(&format!(
            "rm -rf runs set tuned*; gridlock bench {flags} --seeds 3 --rounds 1 --output runs"
        ));
        assert!(desk.json("cat runs")["family"].as_str().unwrap().starts_with(family));
        assert!(desk.out(&format!("gridlock tune {flags} --time 50ms")).contains(family));
        desk.out(&format!("gridlock seal set --count 1 {flags}"));
    }
    assert_eq!(desk.out("tail -4 set/case-001.txt"), desk.read("goal"));
    desk.fails(2, "gridlock gen --target goal --size 5", "the target has size 4");
    desk.fails(2, "gridlock gen --family plaid", "one of random, block");
    desk.fails(2, "gridlock eval --cases set --family block", "cannot be used with");
}
