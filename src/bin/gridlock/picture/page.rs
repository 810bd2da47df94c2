//! A plan as one self-contained page. The playground is built on the same `viewer/`.

use gridlock::playback::{PAGE, Playback, TooLarge};

const STYLES: [&str; 3] = [
    include_str!("viewer/boards.css"),
    include_str!("viewer/viewer.css"),
    include_str!("page.css"),
];

const SCRIPTS: [&str; 7] = [
    include_str!("viewer/dom.js"),
    include_str!("viewer/board.js"),
    include_str!("viewer/playback.js"),
    include_str!("viewer/steps.js"),
    include_str!("viewer/timeline.js"),
    include_str!("viewer/viewer.js"),
    include_str!("page.js"),
];

pub fn draw(replay: &Playback, title: &str) -> Result<String, TooLarge> {
    replay.fits(PAGE)?;
    let mut data = replay.to_json();
    data["title"] = title.into();
    // With no `<` in it, the user's text cannot end the script element. It goes in last, so that
    // it is never searched for a placeholder.
    let data = data.to_string().replace('<', "\\u003c");
    Ok(include_str!("page.html")
        .replace("/*STYLE*/", &STYLES.concat())
        .replace("<!--VIEWER-->", include_str!("viewer/viewer.html"))
        .replace("/*SCRIPT*/", &without_comments(&SCRIPTS.concat()))
        .replace("/*DATA*/", &data))
}

/// The scripts' comments and types each have lines of their own, and are a third of their size.
fn without_comments(script: &str) -> String {
    let is_code = |line: &&str| !["//", "/*", "*"].iter().any(|mark| line.starts_with(mark));
    Vec::from_iter(script.lines().map(str::trim_start).filter(is_code)).join("\n")
}
