//! Each job of the playground, on the committed file, opened from disk.

use serde_json::json;

use crate::driver::Page;
use crate::{END, MARKUP, RIGHT};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/index.html");
const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench-inputs");

/// Keeps what the page copies and downloads, and gives the tests its objects.
const SPIES: &str = "(Object.defineProperty(navigator, 'clipboard', { value: { writeText: async (text) => window.copied = text } }),
    ((make) => URL.createObjectURL = (blob) => make(window.downloaded = blob))(URL.createObjectURL),
    document.addEventListener('click', (event) => event.target.download && event.preventDefault()),
    playground.then((it) => window.tabs = it.tabs))";

impl Page {
    fn playground() -> Self {
        let page = Self::new("touch page.html");
        page.follow("");
        page
    }

    fn follow(&self, fragment: &str) {
        self.visit(FILE, fragment);
        self.ask(SPIES);
    }

    /// Scrolls to an element, and clicks it.
    fn tap(&self, selector: &str) {
        let element = format!("document.querySelector({selector:?})");
        self.ask(&format!("{element}.scrollIntoView({{ block: 'center' }})"));
        self.click(&element);
    }

    /// Replaces the text of a box, or the choice of a list.
    fn fill(&self, id: &str, text: &str) {
        let events = "['input', 'change'].forEach((kind) => it.dispatchEvent(new Event(kind)))";
        self.ask(&format!("((it) => (it.value = {}, {events}))(byId('{id}'))", json!(text)));
    }

    fn expect_text(&self, id: &str, part: &str) {
        let has_it =
            format!("((text) => text.includes({}) || text)(byId('{id}').textContent)", json!(part));
        self.expect(&has_it, "true");
    }

    fn expect_value(&self, id: &str, command: &str) {
        self.expect(&format!("byId('{id}').value"), &self.run(command));
    }

    /// The plan is the timed program's for the case that is shown.
    fn expect_planned(&self) {
        let case = self.ask("byId('case').value");
        self.expect_value("plan", &format!("printf %s '{case}' | gridlock-judge"));
    }
}

#[test]
fn it_opens_on_a_planned_stand_in_and_asks_for_nothing() {
    let page = Page::playground();
    page.expect_value("plan", &format!("gridlock-judge {INPUTS}/stand-in.txt"));
    page.expect_text(
        "headline",
        &format!("{} steps, planned in ", page.ask("tabs.lock.viewer.playback.length")),
    );
    page.expect_text("detail", "stand-in. The time is the planning alone, in this browser");
    page.expect("tabs.lock.reply.planned.milliseconds > 0", "true");
    page.tap("#play");
    page.expect("tabs.lock.viewer.made > 0", "true");
    page.press(END);
    page.expect_board("board", &page.run(&format!("tail -16 {INPUTS}/stand-in.txt | tr -d '\\n'")));
    page.expect_text("status", "The lock is open");
    page.expect(
        "performance.getEntriesByType('resource').filter((it) => !/^(blob|data):/.test(it.name))",
        "",
    );
}

#[test]
fn a_case_is_pasted_dropped_or_opened_and_a_refusal_keeps_it() {
    let page = Page::playground();
    page.fill("case", "Objetivo:\n0 1\n0 0\nInicio:\n1 0\n0 0");
    page.expect_planned();
    page.expect_text("case-verdict", "second board was taken as the start");

    page.fill("case", "10\n0O\n\n00\n01");
    let said = page
        .run("printf '10\\n0O\\n\\n00\\n01' | gridlock-judge 2>&1 | cut -d' ' -f2- | tr -d '`\\n'");
    page.expect_text("case-verdict", &said);
    page.tap("#case-verdict button");
    page.expect("((it) => [it.value.slice(it.selectionStart, it.selectionEnd), it.value.length, plan.value])(byId('case'))", "O,12,");

    page.ask("((files) => (files.items.add(new File(['100 000 000\\n\\n000 000 001'], 'a')), document.body.dispatchEvent(
        Object.defineProperty(new Event('drop', { bubbles: true, cancelable: true }), 'dataTransfer', { value: files }))))(new DataTransfer())");
    page.expect_text("headline", "1 step, planned");
    page.run("iconv -t UTF-16 case.txt > wide.txt");
    page.upload(
        "Object.assign(document.querySelector('#case-card [type=file]'), { hidden: false })",
        "wide.txt",
    );
    page.expect_value("plan", "gridlock-judge case.txt");
}

#[test]
fn a_case_is_picked_drawn_or_painted() {
    let page = Page::playground();
    page.tap("[value=example-2]");
    page.expect_value("plan", &format!("gridlock-judge {INPUTS}/examples/example-2.txt"));
    [("size", "5"), ("family", "block"), ("seed", "18446744073709551615")]
        .iter()
        .for_each(|(id, text)| page.fill(id, text));
    page.tap("#draw-case button");
    page.expect_value("case", "gridlock gen --size 5 --family block --seed 18446744073709551615");

    page.fill("case", &("00000\n".repeat(5) + "\n" + &"00000\n".repeat(5)));
    page.expect_text("headline", "0 steps");
    page.tap("#mode-paint");
    let cell: i32 = page.ask("Math.round(byId('paint-start').offsetWidth / 5)").parse().unwrap();
    page.drag("byId('paint-start')", 2 * cell);
    page.expect_text("counts", "The start has 3 ones and the target has 0");
    page.ask("byId('paint-target').focus()");
    [' ', RIGHT, ' ', RIGHT, ' '].into_iter().for_each(|key| page.press(key));
    page.expect_text("counts", "Each board has 3 ones");
    page.expect(
        "byId('case').value.replace(/\\s+/g, ' ')",
        "00000 00000 00111 00000 00000 11100 00000 00000 00000 00000 ",
    );
    page.expect_planned();
}

#[test]
#[cfg_attr(not(chromium), ignore = "only Chromium can be told to do this")]
fn a_finger_paints_on_a_phone() {
    let page = Page::playground();
    page.tell_chromium(
        "Emulation.setDeviceMetricsOverride",
        json!({ "width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": false }),
    );
    page.tell_chromium("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
    page.expect_text("headline", "planned");
    page.ask("byId('mode-paint').click()");
    let side = |name: &str| {
        page.ask(&format!("Math.round(byId('paint-start').getBoundingClientRect().{name})"))
            .parse::<i32>()
            .unwrap()
    };
    let top = side("top");
    page.swipe([side("left") + 5, top + 5], [0, 120]);
    page.expect(
        "byId('case').value.split('\\n').slice(0, 7).map((row) => row[0]).join('')",
        "1111111",
    );
    page.expect_text("counts", "the target has 64");
    assert_eq!(side("top"), top, "the board stays under the finger");
    for tab in ["lock", "sudoku", "chessboard"] {
        page.ask(&format!("document.querySelector('[value={tab}]').click()"));
        page.expect(&format!("byId('{tab}').ariaBusy"), "false");
        page.expect("document.documentElement.scrollWidth <= innerWidth", "true");
    }
}

#[test]
fn a_wider_beam_shows_its_steps_and_a_long_search_is_cancelled() {
    let page = Page::playground();
    page.expect_text("headline", "planned");
    page.fill("beam", "300");
    page.expect_value("plan", &format!("gridlock solve --quiet --beam 300 {INPUTS}/stand-in.txt"));
    page.expect("[...searches.tBodies[0].rows].map((row) => row.cells[0].textContent)", "8,300");

    page.fill("size", "1024");
    page.tap("#draw-case button");
    page.expect_text("too-large", "too large to replay");
    let steps =
        page.run("gridlock gen --size 1024 --seed 1 | gridlock-judge | wc -l | tr -d ' \\n'");
    page.expect(
        "[tabs.lock.reply.steps, byId('viewer').hidden, byId('too-large').hidden]",
        &format!("{steps},true,false"),
    );
    // This search would take hours.
    page.fill("beam", "300000");
    page.expect("byId('busy').hidden", "false");
    page.click("byId('cancel')");
    page.expect(
        "[byId('busy').hidden, beam.value, tabs.lock.reply.steps]",
        &format!("true,,{steps}"),
    );
    page.tap("[value=example-1]");
    page.expect_text("headline", "2 steps");
}

#[test]
fn anyones_plan_is_checked_and_replayed_up_to_its_bad_line() {
    let page = Page::playground();
    page.fill("case", &page.run("cat case.txt"));
    page.fill("plan", &page.run("gridlock solve --beam 1 --json case.txt"));
    page.expect_text(
        "headline",
        &format!(
            "open after {} steps",
            page.run("gridlock solve --beam 1 case.txt | wc -l").trim()
        ),
    );
    page.fill("plan", "rotate-180 0 0 15 15");
    page.expect_text("plan-verdict", "after 1 step, ");

    let plan = format!("rotate-180 0 0 3 3 # </script>{MARKUP}\n\n{MARKUP}\nflip-vertical 0 0 1 1");
    page.fill("plan", &plan);
    page.expect_text("plan-verdict", "line 3: <img is not an operation");
    page.expect_text("steps", &format!("# </script>{MARKUP}"));
    page.expect("[tabs.lock.viewer.playback.length, document.images.length]", "1,0");
    // Their plan stays when the case changes, until they ask for ours.
    page.fill("case", "10\n00\n\n00\n01");
    page.expect_text("plan-verdict", "line 1");
    page.expect("plan.value", &plan);
    page.tap("#plan-it");
    page.expect_planned();
}

#[test]
fn a_case_and_its_plan_are_copied_downloaded_and_linked() {
    let page = Page::playground();
    let (case, plan) = ("# 1 + 1 = 100% & más\n10\n00\n\n00\n01", "rotate-180 0 0 1 1 # a+b&c#d");
    page.fill("case", case);
    page.fill("plan", plan);
    page.expect_text("headline", "open after 1 step");
    for (card, text) in [("case", case), ("plan", plan)] {
        page.tap(&format!("#{card}-card [data-part=copy]"));
        page.expect("window.copied", text);
        page.tap(&format!("#{card}-card [data-part=download]"));
        page.expect("downloaded.text()", text);
    }
    page.tap("#copy-link");
    page.expect("copied === location.href", "true");
    page.follow(&page.ask("location.hash"));
    page.expect_text("headline", "open after 1 step");
    page.expect("[byId('case').value, plan.value]", &format!("{case},{plan}"));

    page.follow("#case=10%0A00%0A%0A00%0A01");
    page.expect_text("headline", "1 step, planned");
    page.ask("location.hash = 'case=1%0A%0A1&plan='");
    page.expect_text("headline", "open after 0 steps");
}

#[test]
fn a_damaged_link_says_so() {
    let page = Page::playground();
    for (fragment, cause) in [
        ("#cas", "no case"),
        ("#version=2&case=1", "later version"),
        ("#puzzle=%3Cimg%3E", "no puzzle"),
    ] {
        page.follow(fragment);
        page.expect_text("headline", "planned");
        page.expect_text("notice", cause);
    }
    page.follow("#case=10%0A00%0A%0A00%0A0%E");
    page.expect(
        "[byId('case').ariaInvalid, byId('case').value.slice(-3), byId('viewer').hidden]",
        "true,0%E,true",
    );
    page.follow("#case=%3Cimg%20src%3Dx%3E");
    page.expect("[byId('case').ariaInvalid, document.images.length]", "true,0");
}

#[test]
fn a_sudoku_and_a_chessboard_are_solved_marked_and_checked() {
    let page = Page::playground();
    for (puzzle, mark) in [("sudoku", "toggle"), ("chessboard", "swap")] {
        page.tap(&format!("[value={puzzle}]"));
        page.expect_value(
            &format!("{puzzle}-board"),
            &format!("gridlock gen --puzzle {puzzle} --seed 1 | tee board"),
        );
        let count = page.run(&format!("gridlock {puzzle} board --quiet | tr -d '\\n'"));
        page.expect(&format!("document.querySelectorAll('#{puzzle} path.{mark}').length"), &count);
        page.fill(&format!("{puzzle}-answer"), "99");
        page.expect_text(
            &format!("{puzzle}-answer-verdict"),
            &format!("too high; the fewest is {count}"),
        );
        page.fill(&format!("{puzzle}-answer"), &page.run(&format!("gridlock {puzzle} board")));
        page.expect_text(&format!("{puzzle}-answer-verdict"), "Right");
    }
    page.fill("chessboard-board", "101\n010\n101");
    page.expect_text("chessboard-headline", "0 swaps");
    page.tap("#chessboard-before");
    page.expect_text("chessboard-detail", "-1: row 1 is neither row 0 nor its complement");

    page.tap("[value=sudoku]");
    page.fill(
        "sudoku-board",
        &page.run("gridlock gen --puzzle sudoku --box 2x3 --seed 1 | tee board"),
    );
    page.expect_text("sudoku-board-verdict", "no square boxes");
    page.fill("sudoku-box", "2x3");
    page.tap("#copy-link");
    page.follow(&page.ask("location.hash"));
    page.expect_text(
        "sudoku-ours",
        page.run("gridlock sudoku board --box 2x3 | sed '/^$/,$d'").trim(),
    );
}

#[test]
#[cfg_attr(not(chromium), ignore = "only Chromium can be told to do this")]
fn a_browser_without_simd128_is_told_so() {
    let page = Page::new("touch page.html");
    page.tell_chromium(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({ "source": "WebAssembly.validate = () => false" }),
    );
    page.visit(FILE, "");
    page.expect_text("notice", "needs WebAssembly with SIMD128");
}
