//! The page's jobs on a lock: plan it, check a plan for it, or draw one.

use gridlock::generate::FAMILIES;
use gridlock::playback::{PAGE, Playback, digits};
use gridlock::{Case, Effort, Error, ErrorKind, Plan};
use gridlock_kernel::checked::checked_size;
use gridlock_kernel::effort::{DEFAULT_MEMORY, Level, widest};
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::planner::Planner;
use gridlock_kernel::read::{Order, read_case, read_two_boards};
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::join;
use gridlock_playground_planner as timed_program;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::timing::{Clock, timed};
use crate::{bad_setting, fault, seed};

/// Without a clock, the search is made once and not timed.
pub fn plan(text: &str, width: Option<usize>, clock: Option<Clock>) -> Result<Value, Error> {
    with_case(text, |case| {
        let (boards, size, backend) = (case.boards(), case.size(), Backend::detect());
        let wide = width.map(|width| Settings::from_values(Effort::Beam(width).base()));
        let level = match width.zip(wide) {
            Some((width, settings)) => {
                Level::beam(width.max(1), &settings).at_most(widest(size, DEFAULT_MEMORY / 2))
            }
            None => timed_program::level(size),
        };
        let search = || match wide {
            Some(settings) => Planner::new(settings, backend).steps(boards, &mut level.clone()),
            None => timed_program::steps(boards, backend, level),
        };
        let (steps, milliseconds) =
            clock.map_or_else(|| (search(), 0.0), |clock| timed(clock, search));
        let plan = Plan::from_iter(join(&steps)).to_string();
        let mut reply = verdict(case, &plan);
        reply["planned"] =
            json!({ "plan": plan, "width": level.tile_width, "milliseconds": milliseconds });
        reply
    })
}

/// The plan may be text, or what `solve --json` prints.
pub fn check(text: &str, plan: &str) -> Result<Value, Error> {
    #[derive(Deserialize)]
    struct Report {
        plan: Vec<String>,
    }
    let in_a_report = serde_json::from_str(plan).map(|report: Report| report.plan.join("\n"));
    with_case(text, |case| verdict(case, in_a_report.as_deref().unwrap_or(plan)))
}

pub fn draw(size: usize, family: &str, seed_text: &str) -> Result<Value, Error> {
    let family = FAMILIES.into_iter().find(|known| known.name() == family);
    let family = family.ok_or_else(|| bad_setting("there is no such family"))?;
    let case = Case::of_family(family, size, checked_size(size)? * size / 4, seed(seed_text)?)?;
    Ok(json!({ "text": case.to_string() }))
}

/// Reads a case, and adds its boards to a job's reply. Boards whose counts of 1s differ come with their
/// refusal, so that they can be mended by painting.
fn with_case(text: &str, job: impl Fn(&Case) -> Value) -> Result<Value, Error> {
    let (boards, mut reply) = match read_case(text.as_bytes()) {
        Ok(([start, target], order)) => {
            let case = Case::new(start, target)?;
            let mut reply = job(&case);
            reply["order"] = match order {
                Order::Plain => "plain",
                Order::ByPosition => "byPosition",
                Order::Swapped => "swapped",
            }
            .into();
            (case.boards().clone(), reply)
        }
        Err(error) if error.kind() == ErrorKind::NoLock => {
            (read_two_boards(text.as_bytes())?, json!({ "refusal": fault(&error) }))
        }
        Err(error) => return Err(error),
    };
    let size = boards[0].size();
    reply["size"] = size.into();
    reply["boards"] = json!((size <= PAGE.size).then(|| boards.each_ref().map(digits)));
    Ok(reply)
}

/// The referee's count of steps or its fault, and the replay if a page can show it.
fn verdict(case: &Case, plan: &str) -> Value {
    let playback = (case.size() <= PAGE.size).then(|| Playback::new(case, plan));
    let shown = playback.filter(|playback| playback.fits(PAGE).is_ok());
    let verified = case.verify(plan);
    json!({
        "steps": verified.as_ref().ok(),
        "fault": verified.as_ref().err().map(fault),
        "playback": shown.map(|playback| playback.to_json()),
        "largestReplay": { "size": PAGE.size, "steps": PAGE.steps },
    })
}
