//! The page does what someone who has never seen it would expect.

use serde_json::json;

use crate::driver::Page;
use crate::{END, RIGHT};

/// An expression for whether each of these elements is wholly on the screen.
fn on_screen(elements: &str) -> String {
    format!(
        "[{elements}].map((it) => it.getBoundingClientRect()).map((it) =>
            it.height > 0 && it.top >= -1 && it.left >= 0 && it.bottom <= innerHeight + 1 && it.right <= innerWidth)"
    )
}

fn of_size(size: usize) -> Page {
    Page::new(&format!("gridlock gen --size {size} --seed 1 | gridlock replay --html page.html"))
}

impl Page {
    fn expect_board_and_step_in_view(&self) {
        self.expect(&on_screen("byId('board'), viewer.list.entries[viewer.made]"), "true,true");
        self.expect(crate::IS_REVEALED, "true");
    }
}

#[test]
fn space_plays_and_pauses_unless_a_button_has_the_focus() {
    let page = of_size(16);
    page.resize(375, 553);
    for clicked in [None, Some("byId('board')"), Some("chart")] {
        clicked.inspect(|element| page.click(element));
        for label in ["Pause", "Play"] {
            page.press(' ');
            page.expect("[byId('play').textContent, scrollY]", &format!("{label},0"));
        }
    }
    page.ask("(viewer.goTo(3), byId('back').focus())");
    page.press(' ');
    page.expect("[byId('play').textContent, viewer.made]", "Play,2");
}

#[test]
fn a_small_phone_on_its_side_shows_the_board_with_the_controls() {
    let page = of_size(16);
    page.resize(568, 320);
    page.screenshot("568x320");
    page.expect(&on_screen("byId('board'), byId('controls'), chart"), "true,true,true");
    page.expect(crate::CUT_OFF, "");
}

#[test]
fn any_step_brings_back_the_view_that_had_the_board() {
    let page = of_size(16);
    page.resize(390, 844);
    for (button, view) in [(0, "board-only"), (2, "both")] {
        page.click(&format!("byId('views').children[{button}]"));
        for control in [
            "byId('next')",
            "chart",
            "viewer.list.entries[viewer.made + 1]",
            "byId('back')",
            "byId('play')",
        ] {
            page.ask(
                "(viewer.goTo(1), viewer.list.entries[2].scrollIntoView({ block: 'nearest' }))",
            );
            page.click("byId('views').children[1]");
            page.expect("byId('boards').classList[1]", "target-only");
            page.click(control);
            page.expect("byId('boards').classList[1]", view);
        }
    }
}

#[test]
fn the_current_step_stays_in_view_with_the_board() {
    for (size, width, height) in [(16, 360, 640), (64, 390, 844)] {
        let page = of_size(size);
        page.resize(width, height);
        for _ in 0..5 {
            page.click("byId('next')");
            page.expect_board_and_step_in_view();
        }
        page.screenshot(&format!("step-{size}"));
        for key in [RIGHT, END] {
            page.press(key);
            for (width, height) in [(height, width), (568, 320), (1200, 800), (width, height)] {
                page.resize(width, height);
                page.expect_board_and_step_in_view();
            }
        }
    }
}

#[test]
#[cfg_attr(not(chromium), ignore = "only Chromium can be told to do this")]
fn paper_gets_even_lines_or_none() {
    // The widths of the stretches of the page's own colour along a line through the target's first row.
    let lines = "(({ width }, context) => [...new Set(
        [...context.getImageData(0, Math.round(width / pageData.size / 5), width, 1).data].filter((_, at) => at % 4 === 0)
            .map((red) => +(red === 255)).join('').slice(1, -1).match(/1+/g)?.map((line) => line.length))]
    )(viewer.target.canvas, viewer.target.canvas.getContext('2d'))";
    let colours = "new Set(viewer.target.canvas.getContext('2d').getImageData(0, 3, viewer.target.canvas.width, 1).data.filter((_, at) => at % 4 === 0)).size";
    for (size, widths, count) in [(16, "2", "3"), (64, "", "2")] {
        let page = of_size(size);
        page.tell_chromium("Emulation.setEmulatedMedia", json!({ "media": "print" }));
        page.expect(lines, widths);
        page.expect(colours, count);
    }
}

#[test]
fn a_phone_shows_the_current_step_of_a_large_board_under_a_long_name() {
    let page = Page::new(
        "name=$(printf 'long-%.0s' {1..40}); gridlock gen --size 64 --seed 1 > $name; gridlock replay $name --html page.html",
    );
    page.resize(360, 640);
    page.expect("byId('title').offsetHeight < 30", "true");
    for _ in 0..5 {
        page.click("byId('next')");
        page.expect_board_and_step_in_view();
    }
    page.screenshot("64-on-360x640");
}

#[test]
fn the_pointer_does_only_what_it_seems_to() {
    let page = of_size(16);
    let state = "[byId('play').textContent, viewer.made]";
    page.click("byId('scale')");
    page.expect(state, "Play,0");
    page.click("byId('next')");
    page.ask("(speed.value = 0.5)");
    page.press(' ');
    page.expect("[byId('play').textContent, viewer.made > 1]", "Pause,true");
    page.hold("chart");
    page.expect("[byId('play').textContent, viewer.timer]", "Play,0");
}

#[test]
fn a_malformed_plan_is_told_in_plain_words() {
    let page = Page::new(
        "(gridlock-judge case.txt; echo spin) > plan; gridlock replay case.txt plan --html page.html || test $? = 1",
    );
    page.press(END);
    page.expect("[...document.querySelectorAll('code')].map((it) => it.textContent)", "spin,spin");
    page.expect("document.body.innerText.includes('`')", "false");
    page.expect("[byId('status').textContent, byId('board').ariaLabel].map((text) => text.endsWith('The lock is open.'))", "true,true");
}
