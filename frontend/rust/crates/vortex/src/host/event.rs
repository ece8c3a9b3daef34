//! The outcome of a launch. A program need not look at each one: a failure that nobody has seen
//! fails the thread's next operation, or is printed when the thread ends.

use super::{Error, Result};
use std::cell::Cell;
use std::ptr;

/// The outcome of a launch or a copy.
#[derive(Clone, Copy, Debug)]
pub struct Event(Option<&'static Error>);

struct Unseen(Cell<Option<&'static Error>>);

thread_local! {
    static UNSEEN: Unseen = const { Unseen(Cell::new(None)) };
}

impl Drop for Unseen {
    fn drop(&mut self) {
        // The runtime has printed panics and faults already.
        match self.0.get() {
            None | Some(Error::Panic { .. } | Error::Fault { .. }) => {}
            Some(error) => eprintln!("vortex: error: {error}"),
        }
    }
}

/// Destructors of other thread-local values may use the device after `UNSEEN` has gone.
fn replace_unseen(failure: Option<&'static Error>) -> Option<&'static Error> {
    UNSEEN.try_with(|unseen| unseen.0.replace(failure)).ok().flatten()
}

pub(super) fn take_unseen_failure() -> Result {
    replace_unseen(None).cloned().map_or(Ok(()), Err)
}

impl Event {
    pub(super) const SUCCESS: Self = Self(None);

    /// A failure is never freed, which lets events be copied like the handles they stand for.
    pub(super) fn of(outcome: Result) -> Self {
        let failure = outcome.err().map(|error| &*Box::leak(Box::new(error)));
        replace_unseen(failure);
        Self(failure)
    }

    /// Tells how the operation ended.
    pub fn wait(self) -> Result {
        let Some(failure) = self.0 else { return Ok(()) };
        let other = replace_unseen(None).filter(|&unseen| !ptr::eq(unseen, failure));
        replace_unseen(other);
        Err(failure.clone())
    }
}
