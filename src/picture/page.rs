//! A plan as one self-contained page.

use serde_json::json;

use super::story::{Story, TooLarge, in_words};

pub fn draw(story: &Story, title: &str) -> Result<String, TooLarge> {
    story.fits(64, 2000)?;
    let steps = story.steps.iter().map(|&(step, comment)| {
        json!({ "op": step.op.name(), "block": step.block.sides(), "amount": step.amount, "words": in_words(step), "line": step.to_string(), "comment": comment })
    });
    let data = json!({
        "title": title,
        "size": story.case.size(),
        "start": story.case.start().to_string().replace('\n', ""),
        "target": story.case.target().to_string().replace('\n', ""),
        "steps": steps.collect::<Vec<_>>(),
        "opens": story.failure.is_none(),
        "ending": story.ending(),
    });
    // With no `<` in it, the user's text cannot end the script element. It goes in last, so that
    // it is never searched for a placeholder.
    let data = data.to_string().replace('<', "\\u003c");
    Ok(include_str!("page.html")
        .replace("/*STYLE*/", include_str!("page.css"))
        .replace("/*SCRIPT*/", include_str!("page.js"))
        .replace("/*DATA*/", &data))
}
