//! A plan as one self-contained page.

use serde_json::json;

use super::replay::{PAGE, Playback, TooLarge, in_words};

pub fn draw(replay: &Playback, title: &str) -> Result<String, TooLarge> {
    replay.fits(PAGE)?;
    let steps = replay.steps.iter().map(|&(mv, comment)| {
        json!({ "op": mv.op.name(), "block": mv.block.sides(), "amount": mv.amount, "words": in_words(mv), "line": mv.to_string(), "comment": comment })
    });
    let data = json!({
        "title": title,
        "size": replay.case.size(),
        "start": replay.case.start().to_string().replace('\n', ""),
        "target": replay.case.target().to_string().replace('\n', ""),
        "steps": steps.collect::<Vec<_>>(),
        "opens": replay.failure.is_none(),
        "badLine": replay.bad_line,
        "ending": replay.ending(),
    });
    // With no `<` in it, the user's text cannot end the script element. It goes in last, so that
    // it is never searched for a placeholder.
    let data = data.to_string().replace('<', "\\u003c");
    Ok(include_str!("page.html")
        .replace("/*STYLE*/", include_str!("page.css"))
        .replace("/*SCRIPT*/", include_str!("page.js"))
        .replace("/*DATA*/", &data))
}
