//! The replay page of the release build, in Chromium.
//!
//!     cargo build --release && cargo test --manifest-path tests/browser/Cargo.toml
//!
//! If `SCREENSHOTS` names a folder, each view that is tested is saved there.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use headless_chrome::browser::tab::point::Point;
use headless_chrome::protocol::cdp::{Emulation, Page as Cdp};
use headless_chrome::{Browser, LaunchOptions, Tab};

/// The digits of a board, from the pixels of its canvas: a 1 is dark, in the light scheme.
const READ_BOARD: &str = "(id) => {
    const canvas = document.querySelector(`#${id} canvas`), cell = canvas.width / size;
    const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
    const at = (line) => Math.floor((line + 0.25) * cell);
    return Array.from({ length: size * size }, (_, place) =>
        +(pixels[4 * (at(Math.floor(place / size)) * canvas.width + at(place % size)) + 1] < 128)).join('') }";

const MARKUP: &str = "<img src=x onerror=document.body.remove()>";

/// A scratch folder with `case.txt`, and a browser that has opened the `page.html` which a script makes.
struct Page {
    tab: Arc<Tab>,
    _browser: Browser,
    folder: tempfile::TempDir,
}

impl Page {
    fn new(script: &str) -> Self {
        let chromium = ["chromium", "chromium-browser", "google-chrome"]
            .into_iter()
            .find_map(|name| which::which(name).ok());
        let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
        let options = LaunchOptions::default_builder()
            .path(Some(chromium.expect("there is no chromium on PATH")))
            // Chromium refuses to run as root with its sandbox.
            .sandbox(!is_root)
            .idle_browser_timeout(Duration::from_secs(300))
            .args(["--disable-quic", "--disable-component-update"].map(std::ffi::OsStr::new).into())
            .build();
        let browser = Browser::new(options.unwrap()).unwrap();
        let page = Self {
            tab: browser.new_tab().unwrap(),
            _browser: browser,
            folder: tempfile::tempdir().unwrap(),
        };
        page.run(&format!("gridlock gen --seed 1 > case.txt\n{script}"));
        page.resize(1200, 800);
        page.emulate("screen", "none");
        page.open("page.html");
        page
    }

    fn of_the_stand_in() -> Self {
        Self::new("gridlock replay case.txt --html page.html")
    }

    fn run(&self, script: &str) -> String {
        let path = format!(
            "{}/../../target/release:{}",
            env!("CARGO_MANIFEST_DIR"),
            std::env::var("PATH").unwrap()
        );
        let output = Command::new("bash")
            .args(["-ec", script])
            .env("PATH", path)
            .current_dir(&self.folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn open(&self, name: &str) {
        let address = format!("file://{}", self.folder.path().join(name).display());
        self.tab.navigate_to(&address).unwrap().wait_until_navigated().unwrap();
    }

    fn resize(&self, width: u32, height: u32) {
        let metrics = format!(
            r#"{{"width":{width},"height":{height},"deviceScaleFactor":1,"mobile":false}}"#
        );
        self.tab
            .call_method(
                serde_json::from_str::<Emulation::SetDeviceMetricsOverride>(&metrics).unwrap(),
            )
            .unwrap();
    }

    fn emulate(&self, media: &str, forced_colours: &str) {
        let features = [("forced-colors", forced_colours), ("prefers-color-scheme", "light")].map(
            |(name, value)| Emulation::MediaFeature { name: name.into(), value: value.into() },
        );
        self.tab
            .call_method(Emulation::SetEmulatedMedia {
                media: Some(media.into()),
                features: Some(features.into()),
            })
            .unwrap();
    }

    fn ask(&self, script: &str) -> String {
        let answer = self.tab.evaluate(&format!("Promise.resolve({script}).then(String)"), true);
        answer
            .ok()
            .and_then(|answer| Some(answer.value?.as_str()?.to_owned()))
            .unwrap_or_else(|| "no answer".into())
    }

    /// Waits for an answer that must come, however slow the machine.
    fn expect(&self, script: &str, answer: &str) {
        for _ in (0..3000).take_while(|_| self.ask(script) != answer) {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(self.ask(script), answer, "{script}");
    }

    fn expect_board(&self, id: &str, digits: &str) {
        self.expect(&format!("({READ_BOARD})('{id}')"), digits);
    }

    /// The digits of the start and of the target.
    fn boards(&self) -> [String; 2] {
        ["head", "tail"].map(|part| self.run(&format!("{part} -16 case.txt | tr -d '\\n'")))
    }

    fn middle_of(&self, element: &str) -> Point {
        let [x, y] = ["x + box.width", "y + box.height"].map(|side| {
            self.ask(&format!("((box) => box.{side} / 2)({element}.getBoundingClientRect())"))
                .parse()
                .unwrap()
        });
        Point { x, y }
    }

    fn screenshot(&self, name: &str) -> Vec<u8> {
        let picture = self
            .tab
            .capture_screenshot(Cdp::CaptureScreenshotFormatOption::Png, None, None, true)
            .unwrap();
        if let Some(folder) = std::env::var_os("SCREENSHOTS") {
            std::fs::write(PathBuf::from(folder).join(format!("{name}.png")), &picture).unwrap();
        }
        picture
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
    let state = "[byId('back').disabled, byId('next').disabled, document.body.innerText.includes('is open'), byId('marker').getAttribute('x1')]";
    page.expect(state, "true,false,false,0");
    for _ in page.run("cat plan").lines() {
        page.tab.press_key("ArrowRight").unwrap();
    }
    page.expect_board("board", &target);
    page.expect(state, "false,true,true,1");
    page.tab.click_point(page.middle_of("byId('chart')")).unwrap();
    page.expect("Math.abs(slider.value - slider.max / 2) <= 1", "true");
    page.expect(
        "[...document.querySelectorAll('#board .row')].map((label) => label.textContent).slice(-2)",
        "14,15",
    );
}

#[test]
fn playing_follows_the_speed() {
    let page = Page::of_the_stand_in();
    page.ask("(window.waits = [], ((wait) => window.setTimeout = (then, ms) => (waits.push(ms), wait(then, ms)))(setTimeout), speed.value = 10)");
    page.tab.click_point(page.middle_of("byId('play')")).unwrap();
    page.expect_board("board", &page.boards()[1]);
    page.expect("[[...new Set(waits)], byId('play').textContent]", "110,Play");
}

#[test]
fn stepping_back_outlines_the_block_that_moves() {
    let page = Page::of_the_stand_in();
    let outline = |action: &str| page.ask(&format!("({action}, byId('outline').style.inset)"));
    let (second, third) = (outline("goTo(2)"), outline("byId('next').click()"));
    assert!(second != third && outline("byId('back').click()") == third);
    page.screenshot("desktop");
}

#[test]
fn the_list_stays_under_the_pointer_and_the_board_in_view() {
    let page = Page::of_the_stand_in();
    for (width, height) in [(1200, 500), (390, 720), (720, 390), (320, 568), (800, 1100)] {
        page.resize(width, height);
        for step in [7, 12] {
            page.ask(&format!("entries[{step}].scrollIntoView({{ block: 'nearest' }})"));
            let place = page.middle_of(&format!("entries[{step}]"));
            page.tab.click_point(place).unwrap().click_point(place).unwrap();
            page.expect("slider.value", &step.to_string());
            assert_eq!(page.middle_of(&format!("entries[{step}]")).y, place.y);
        }
        page.tab.press_key("End").unwrap();
        page.expect(
            "[byId('board'), byId('play'), slider, entries.at(-1)].map((element) => element.getBoundingClientRect())
                .map(({ top, bottom, right }) => top >= 0 && bottom <= innerHeight + 1 && right <= innerWidth)",
            "true,true,true,true",
        );
        page.ask("goTo(12)");
        page.screenshot(&format!("{width}x{height}"));
    }
}

#[test]
fn the_boards_show_in_print_and_in_forced_colours() {
    let page = Page::of_the_stand_in();
    for (media, forced_colours) in [("print", "none"), ("screen", "active")] {
        page.emulate(media, forced_colours);
        page.expect_board("board", &page.boards()[0]);
        let shown = page.screenshot(&format!("{media}-{forced_colours}"));
        page.ask("boardCanvas.style.visibility = 'hidden'");
        assert_ne!(page.screenshot("blank"), shown);
        page.ask("boardCanvas.style.visibility = ''");
    }
    // A printer drops backgrounds, so a board that is one would add nothing to the file.
    let printed = || page.tab.print_to_pdf(None).unwrap().len();
    let with_board = printed();
    page.ask("boardCanvas.style.visibility = 'hidden'");
    assert!(with_board > printed() + 500);
}

#[test]
fn the_slider_agrees_with_the_board_after_going_back() {
    let page = Page::new("gridlock replay case.txt --html page.html; echo elsewhere > other.html");
    page.ask("(goTo(12), slider.dispatchEvent(new Event('change')), window.onunload = () => {})");
    page.open("other.html");
    page.ask("history.back()");
    page.expect("[document.readyState, slider.value == made]", "complete,true");
    page.expect_board("board", &page.ask("frames[slider.value]"));
}

#[test]
fn a_bad_line_is_listed_as_it_was_written() {
    let page = Page::new(&format!(
        "(gridlock solve case.txt | head -3; echo ' Spin  {MARKUP}') > plan; gridlock replay case.txt plan --html page.html || test $? = 1"
    ));
    page.tab.press_key("End").unwrap();
    page.expect(
        "document.querySelector('#steps li.bad:last-child small').textContent",
        &format!(" Spin  {MARKUP}"),
    );
    page.expect("[byId('summary').className, byId('status').textContent.includes('bad'), document.images.length]", "failed,false,0");
    page.screenshot("bad-line");
}

/// A step is smooth if a frame is one drawing, however many cells move. Its time is only printed.
#[test]
fn a_large_board_has_no_element_for_each_cell() {
    let page = Page::new("gridlock gen --size 64 --seed 1 | gridlock replay --html page.html");
    page.expect("document.querySelectorAll('#board *').length < 40", "true");
    let frames = "new Promise((done) => { let count = 0; const began = performance.now(); goTo(1);
        (function tick() { performance.now() - began < GLIDE_MS ? (count++, requestAnimationFrame(tick)) : done(count) })() })";
    println!("a step at 64×64 had {} frames in 550 ms", page.ask(frames));
    page.expect_board("board", &page.ask("frames[1]"));
    page.screenshot("large");
}
