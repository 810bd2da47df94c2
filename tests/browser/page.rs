//! The replay page of the release build and the committed playground, in a real browser.
//!
//!     cargo build --release && cargo test --manifest-path tests/browser/Cargo.toml

mod driver;
mod newcomer;
mod playground;

use driver::Page;
use serde_json::json;

/// The digits of a board, from the pixels of its canvas: a 1 is dark, in the light scheme.
const READ_BOARD: &str = "(id) => {
    const canvas = document.querySelector(`#${id} canvas`), size = +byId(id).style.getPropertyValue('--size'), cell = canvas.width / size;
    const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
    const at = (line) => Math.floor((line + 0.25) * cell);
    return Array.from({ length: size * size }, (_, place) =>
        +(pixels[4 * (at(Math.floor(place / size)) * canvas.width + at(place % size)) + 1] < 128)).join('') }";

const MARKUP: &str = "<img src=x onerror=document.body.remove()>";

const END: char = '\u{E010}';
const LEFT: char = '\u{E012}';
const RIGHT: char = '\u{E014}';
const PHONES: [(u32, u32); 2] = [(390, 720), (720, 390)];

/// The elements whose text is cut off or hidden, or that reach past the side of the page.
const CUT_OFF: &str = "[...document.querySelectorAll('h1, p, #scale, .row button, select, #slider')].filter((it) => {
    const { left, right, height } = it.getBoundingClientRect(), isText = it.matches('h1, p, small');
    return !height || left < 0 || right > innerWidth || isText && Math.max(it.scrollHeight - it.clientHeight, it.scrollWidth - it.clientWidth) > 2
}).map((it) => it.id)";

const IS_REVEALED: &str =
    "((entry, frame) => entry.top >= frame.top - 1 && entry.bottom <= frame.bottom + 1)
    (viewer.list.entries[viewer.made].getBoundingClientRect(), viewer.list.element.getBoundingClientRect())";

impl Page {
    fn of_the_stand_in() -> Self {
        Self::new("gridlock replay case.txt --html page.html")
    }

    fn expect_board(&self, id: &str, digits: &str) {
        self.expect(&format!("({READ_BOARD})('{id}')"), digits);
    }

    /// The digits of the start and of the target.
    fn boards(&self) -> [String; 2] {
        ["head", "tail"].map(|part| self.run(&format!("{part} -16 case.txt | tr -d '\\n'")))
    }
}

#[test]
fn every_operation_steps_to_the_target_and_markup_stays_text() {
    let page = Page::new(&format!(
        "printf '%s\\n' 'cycle-right 0 0 9 9 3 # </script>{MARKUP}' 'cycle-left 1 2 9 8 2' 'cycle-down 3 0 15 5 4' 'cycle-up 0 3 7 15 1' \
             rotate-{{right,left,180}}' 2 1 10 9' flip-{{horizontal,diagonal}}' 0 4 8 12' flip-{{vertical,antidiagonal}}' 5 5 14 14' > opening
         gridlock replay case.txt opening | tail -18 | head -16 | cut -c43- | tr -dc '01\\n' > middle
         tail -16 case.txt | gridlock solve middle --target - | cat opening - > plan
         cp case.txt '{MARKUP}'; gridlock replay '{MARKUP}' plan --html page.html"
    ));
    let [start, target] = page.boards();
    page.expect_board("board", &start);
    page.expect_board("target", &target);
    page.expect("[byId('title').textContent, document.images.length]", &format!("{MARKUP},0"));
    let state = "[byId('back').ariaDisabled, byId('next').ariaDisabled, byId('status').innerText.includes('is open'), byId('marker').getAttribute('x1')]";
    page.expect(state, "true,false,false,0");
    page.click("byId('title')");
    page.run("cat plan").lines().for_each(|_| page.press(RIGHT));
    page.expect_board("board", &target);
    page.expect(state, "false,true,true,1");
    page.expect("[...document.querySelectorAll('#board .of-row')].map((label) => label.textContent).slice(-2)", "14,15");
}

#[test]
fn the_controls_do_what_they_say() {
    let page = Page::of_the_stand_in();
    // Stepping back outlines the block that moves, and choosing an entry describes that entry.
    let outline = |action: &str| page.ask(&format!("({action}, viewer.board.frame.style.inset)"));
    let (second, third) = (outline("viewer.goTo(2)"), outline("byId('next').click()"));
    assert!(second != third && outline("byId('back').click()") == third);
    [5, 4].into_iter().for_each(|entry| page.click(&format!("viewer.list.entries[{entry}]")));
    page.expect("byId('status').innerText.slice(0, 9)", "Step 4 of");
    page.screenshot("desktop");

    page.click("chart");
    page.expect("Math.abs(slider.value - slider.max / 2) <= 1", "true");
    page.drag("chart", -250);
    page.expect("[viewer.made, slider.offsetHeight >= 44]", "0,true");

    page.ask("(speed.value = 10, speed.focus())");
    [RIGHT, RIGHT, LEFT].into_iter().for_each(|key| page.press(key));
    page.expect("[viewer.made, speed.value]", "1,10");
    page.ask("byId('back').focus()");
    page.press(LEFT);
    page.expect("[viewer.made, document.activeElement.id, byId('back').disabled]", "0,back,false");

    page.ask("(window.waits = [], ((wait) => window.setTimeout = (then, ms) => (ms > 100 && ms < 5000 && waits.push(ms), wait(then, ms)))(setTimeout))");
    page.click("byId('play')");
    page.expect_board("board", &page.boards()[1]);
    page.expect("[[...new Set(waits)], byId('play').textContent]", "110,Play");
}

#[test]
fn every_screen_shows_the_board_the_controls_and_the_chosen_entry() {
    let page = Page::of_the_stand_in();
    for (width, height) in
        PHONES.into_iter().chain([(1200, 500), (600, 560), (360, 640), (700, 900)])
    {
        page.resize(width, height);
        page.expect(IS_REVEALED, "true");
        // The list stays under the pointer.
        for step in [7, 12] {
            page.ask(&format!(
                "viewer.list.entries[{step}].scrollIntoView({{ block: 'nearest' }})"
            ));
            let place = || {
                page.ask(&format!("viewer.list.entries[{step}].getBoundingClientRect().y"))
                    .parse::<f64>()
                    .unwrap()
            };
            let before = place();
            page.click(&format!("viewer.list.entries[{step}]"));
            page.expect("slider.value", &step.to_string());
            assert!((place() - before).abs() <= 1.0, "{width}x{height}");
        }
        page.screenshot(&format!("{width}x{height}"));
        page.ask("(viewer.list.element.scrollTop += 20, viewer.list.entries[12].click())");
        page.expect(IS_REVEALED, "true");
        page.expect(CUT_OFF, "");
        page.expect(
            "viewer.list.element.clientHeight >= 2 * viewer.list.entries[1].offsetHeight",
            "true",
        );
        page.expect(
            "parseFloat(getComputedStyle(document.querySelector('.number')).fontSize) >= 11",
            "true",
        );
    }
}

#[test]
fn a_bad_first_line_is_shown_whole_at_any_font_size() {
    let page = Page::new(&format!(
        "echo ' spin  {MARKUP}' > plan; gridlock replay case.txt plan --html page.html || test $? = 1"
    ));
    page.press(END);
    page.expect(
        "document.querySelector('#steps li.bad:last-child small').textContent",
        &format!(" spin  {MARKUP}"),
    );
    page.expect("[byId('summary').className, byId('status').textContent.includes('bad'), document.images.length]", "failed,false,0");
    // Within the chart, the curve is flat.
    page.expect(
        "new Set([...byId('curve').points].filter(({ y }) => y <= 1).map(({ y }) => y)).size",
        "1",
    );
    for font in [16, 24, 32].into_iter().filter(|&font| font == 16 || cfg!(chromium)) {
        if cfg!(chromium) {
            page.tell_chromium("Page.setFontSizes", json!({ "fontSizes": { "standard": font } }));
        }
        page.expect("getComputedStyle(document.documentElement).fontSize", &format!("{font}px"));
        for (width, height) in PHONES.into_iter().chain([(600, 560), (1200, 800)]) {
            page.resize(width, height);
            page.expect(CUT_OFF, "");
            page.expect("byId('title').offsetHeight < 2 * parseFloat(getComputedStyle(byId('title')).fontSize)", "true");
            page.screenshot(&format!("bad-line-{font}-{width}x{height}"));
        }
    }
}

#[test]
#[cfg_attr(not(chromium), ignore = "only Chromium can be told to do this")]
fn the_boards_show_in_print_and_in_forced_colours() {
    let page = Page::of_the_stand_in();
    for (media, colours) in [("print", "none"), ("screen", "active")] {
        let features = [json!({ "name": "forced-colors", "value": colours })];
        page.tell_chromium(
            "Emulation.setEmulatedMedia",
            json!({ "media": media, "features": features }),
        );
        page.expect_board("board", &page.boards()[0]);
        let shown = page.screenshot(&format!("{media}-{colours}"));
        page.ask("viewer.board.canvas.style.visibility = 'hidden'");
        assert_ne!(page.screenshot("blank"), shown);
        page.ask("viewer.board.canvas.style.visibility = ''");
    }
    // A printer drops backgrounds, so a board that is one would add nothing to the file.
    let printed = || page.send("print", json!({})).as_str().unwrap().len();
    let with_board = printed();
    page.ask("viewer.board.canvas.style.visibility = 'hidden'");
    assert!(with_board > printed() + 500);
}

#[test]
fn a_small_board_numbers_every_line_and_its_slider_survives_going_back() {
    let page = Page::new(
        "gridlock gen --size 4 --seed 1 | gridlock replay --html page.html; echo elsewhere > other.html",
    );
    page.resize(390, 720);
    page.expect("[...document.querySelectorAll('#board .of-column')].filter((it) => it.offsetWidth).map((it) => it.textContent)", "0,1,2,3");
    page.ask("(viewer.goTo(2), slider.dispatchEvent(new Event('change')), window.onunload = () => {}, location.assign('other.html'))");
    page.expect("document.body.textContent.trim()", "elsewhere");
    page.ask("history.back()");
    page.expect("[document.readyState, slider.value == viewer.made]", "complete,true");
    page.expect_board("board", &page.ask("viewer.playback.boards[slider.value]"));
}

#[test]
fn a_large_board_fills_a_phone_and_the_other_is_a_tap_away() {
    let page = Page::new("gridlock gen --size 64 --seed 1 | gridlock replay --html page.html");
    for (width, height) in PHONES {
        page.resize(width, height);
        page.ask("viewer.goTo(1)");
        page.expect_board("board", &page.ask("viewer.playback.boards[1]"));
        page.screenshot(&format!("large-{width}x{height}"));
        let widths = "['board', 'target'].map((id) => byId(id).offsetWidth >= 280)";
        page.expect(widths, "true,false");
        page.expect("parseFloat(getComputedStyle(viewer.board.frame).outlineWidth) < 2", "true");
        page.click("byId('views').children[1]");
        page.expect(widths, "false,true");
        page.expect_board("target", &page.ask("pageData.target"));
        page.click("byId('views').children[0]");
    }
    // A step is smooth because a frame is one drawing, however many cells move.
    page.expect("document.querySelectorAll('#board *').length < 70", "true");
}

#[test]
fn a_small_phone_has_a_large_board_and_several_steps_with_their_whole_numbers() {
    let page = Page::new("gridlock gen --size 64 --seed 1 > case.txt
        (yes 'rotate-180 0 0 1 1' | head -1000; gridlock-judge case.txt) | gridlock replay case.txt - --html page.html");
    page.resize(375, 553);
    page.expect(
        "[byId('board').offsetWidth >= 315, viewer.list.element.clientHeight >= 3 * viewer.list.entries[1].offsetHeight]",
        "true,true",
    );
    page.screenshot("small-phone");
    let number = "Object.assign(document.createElement('canvas').getContext('2d'), { font: getComputedStyle(viewer.list.element).font }).measureText(`${pageData.steps.length}. `)";
    page.expect(&format!("[pageData.steps.length > 1000, {number}.width <= parseFloat(getComputedStyle(viewer.list.element).paddingLeft)]"), "true,true");
}

#[test]
#[cfg_attr(not(chromium), ignore = "only Chromium can be told to do this")]
fn paper_gets_both_boards_whatever_their_size_and_the_view() {
    let page = Page::new("gridlock gen --size 64 --seed 1 | gridlock replay --html page.html");
    page.resize(700, 900);
    page.click("byId('views').children[0]");
    page.tell_chromium("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    page.expect("['board', 'target'].map((id) => byId(id).offsetWidth >= 280)", "true,true");
    page.expect_board("target", &page.ask("pageData.target"));
    page.tell_chromium("Emulation.setEmulatedMedia", json!({ "media": "" }));
    let printed = || page.send("print", json!({})).as_str().unwrap().len();
    let with_target = printed();
    page.ask("viewer.target.canvas.style.visibility = 'hidden'");
    assert!(with_target > printed() + 500);
}

#[test]
#[cfg_attr(not(chromium), ignore = "only Chromium can be told to do this")]
fn a_swipe_over_the_chart_scrolls_and_one_along_it_seeks() {
    let page = Page::of_the_stand_in();
    page.resize(375, 553);
    page.tell_chromium("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
    // Its lower part lies under the slider.
    for (below_top, by, answer) in
        [(5, [0, -80], "0,true"), (28, [0, -80], "0,true"), (5, [60, 0], "1,false")]
    {
        page.ask("scrollTo(0, 0)");
        let side = |name: &str| {
            page.ask(&format!("Math.round(chart.getBoundingClientRect().{name})"))
                .parse::<i32>()
                .unwrap()
        };
        page.swipe([side("left") + 100, side("top") + below_top], by);
        page.expect("[Math.sign(viewer.made), scrollY > 20]", answer);
    }
}

#[test]
fn space_plays_on_from_the_current_step_and_play_shows_the_board() {
    let page = Page::of_the_stand_in();
    page.click("viewer.list.entries[3]");
    [RIGHT, RIGHT].into_iter().for_each(|key| page.press(key));
    page.click("byId('views').children[1]");
    page.ask("viewer.list.entries[viewer.made].focus()");
    page.press(' ');
    page.expect(
        "[viewer.made > 5, byId('play').textContent, byId('board').offsetWidth > 0]",
        "true,Pause,true",
    );
    page.press(' ');
    page.expect(
        "[viewer.made > 5, byId('play').textContent, document.activeElement === viewer.list.entries[viewer.made]]",
        "true,Play,true",
    );
}
