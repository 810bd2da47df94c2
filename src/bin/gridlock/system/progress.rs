//! Progress bars. A bar is drawn on standard error, and only on a terminal.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::signals::monitor;

/// A search that ends sooner never shows a bar.
pub const QUIET_START: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(100);

/// A bar of this length, or a spinner. It clears itself when dropped.
pub fn bar(length: Option<u64>) -> ProgressBar {
    let template = if length.is_some() {
        "{bar:24} {percent:>3}% {elapsed} {msg}"
    } else {
        "{spinner} {elapsed} {msg}"
    };
    let style = ProgressStyle::with_template(template).expect("a valid template");
    length.map_or_else(ProgressBar::new_spinner, ProgressBar::new).with_style(style)
}

/// Runs a search, showing its best plan so far against the time that it may take.
pub fn watch<R>(began: Instant, limit: Option<Duration>, search: impl FnOnce() -> R) -> R {
    if !std::io::stderr().is_terminal() {
        return search();
    }
    std::thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let waits = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if !waits(QUIET_START) {
                return;
            }
            let bar =
                bar(limit.map(|limit| limit.as_millis() as u64)).with_elapsed(began.elapsed());
            loop {
                bar.set_message(match monitor().best() {
                    None => "making a first plan".to_owned(),
                    Some(best) => {
                        format!("best so far: {best} steps; at least {}", monitor().at_least())
                    }
                });
                bar.set_position(began.elapsed().as_millis() as u64);
                if !waits(REDRAW) {
                    break;
                }
            }
        });
        search()
    })
}
