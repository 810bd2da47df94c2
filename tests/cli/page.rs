//! The replay page in a real browser. Without `chromium` on `PATH` the test is left out, unless
//! `GRIDLOCK_NEED_BROWSER` is set.

use std::io::Write;

use headless_chrome::{Browser, LaunchOptions};

use crate::{Desk, wait_until};

/// The digits of a board, from where its cells really are on the screen.
const READ_BOARD: &str = "(id) => [...document.querySelectorAll(`#${id} .cell`)]
    .map((cell) => [cell.getBoundingClientRect(), cell.classList.contains('one') ? 1 : 0])
    .sort(([a], [b]) => Math.round(a.top - b.top) || a.left - b.left).map(([, digit]) => digit).join('')";

#[test]
fn the_page_steps_to_the_target() {
    let desk = Desk::new();
    let chromium = desk.out("command -v chromium chromium-browser google-chrome | head -1 || true");
    if chromium.is_empty() {
        assert!(
            std::env::var_os("GRIDLOCK_NEED_BROWSER").is_none(),
            "there is no chromium on PATH"
        );
        // Written directly, since the test runner hides what a passing test prints.
        return writeln!(
            std::io::stderr(),
            "the browser test was left out: there is no chromium on PATH"
        )
        .unwrap();
    }
    let quiet = ["--disable-quic", "--disable-component-update"].map(std::ffi::OsStr::new);
    let options = LaunchOptions::default_builder()
        .path(Some(chromium.trim().into()))
        // Chromium refuses to run as root with its sandbox.
        .sandbox(desk.out("id -u") != "0\n")
        .idle_browser_timeout(std::time::Duration::from_secs(300))
        .args(quiet.into())
        .build();
    let browser = Browser::new(options.unwrap()).unwrap();
    let tab = browser.new_tab().unwrap();
    let open = |page: &str| {
        tab.navigate_to(&format!("file://{}", desk.path(page).display()))
            .unwrap()
            .wait_until_navigated()
            .unwrap();
    };
    let ask = |script: &str| {
        tab.evaluate(&format!("String({script})"), false)
            .unwrap()
            .value
            .unwrap()
            .as_str()
            .unwrap()
            .to_owned()
    };
    let board = |id: &str| ask(&format!("({READ_BOARD})('{id}')"));

    // Every operation, undone by the planner's own steps; and markup in a name and a comment.
    let markup = "<img src=x onerror=document.body.remove()>";
    let mut plan = format!(
        "cycle-right 0 0 9 9 3 # </script>{markup}\ncycle-left 1 2 9 8 2\ncycle-down 3 0 15 5 4\ncycle-up 0 3 7 15 1\n"
    );
    for (left, op) in [
        "rotate-right",
        "rotate-left",
        "rotate-180",
        "flip-horizontal",
        "flip-vertical",
        "flip-diagonal",
        "flip-antidiagonal",
    ]
    .iter()
    .enumerate()
    {
        plan += &format!("{op} 2 {left} 10 {}\n", left + 8);
    }
    desk.write("opening", &plan);
    desk.ends(1, "gridlock replay case.txt opening --html wrong.html");
    desk.out(&format!(
        "gridlock replay case.txt opening | tail -18 | head -16 | cut -c43- | tr -dc '01\\n' > middle || true
         tail -16 case.txt | gridlock solve middle --target - | cat opening - > plan
         cp case.txt '{markup}'; gridlock replay '{markup}' plan --html page.html"
    ));
    let digits = desk.read("case.txt").replace('\n', "");
    let (start, target) = digits.split_at(256);

    open("page.html");
    assert_eq!([board("board"), board("target")], [start, target]);
    assert_eq!(
        [ask("document.querySelector('h1').textContent"), ask("document.images.length")],
        [markup, "0"]
    );
    for _ in desk.read("plan").lines() {
        tab.press_key("ArrowRight").unwrap();
    }
    wait_until(|| board("board") == target);
    assert_eq!(ask("document.querySelectorAll('#board .wrong').length"), "0");
    assert!(ask("document.getElementById('status').textContent").contains("The lock is open"));
    ask("document.querySelector('#steps button').click()");
    wait_until(|| board("board") == start);
    tab.find_element("#play").unwrap().click().unwrap();
    wait_until(|| ask("document.getElementById('slider').value >= 2") == "true");

    open("wrong.html");
    assert!(ask("document.querySelector('#ending.failed').textContent").contains("still wrong"));
}
